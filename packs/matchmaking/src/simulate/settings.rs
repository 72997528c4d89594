//! The settings of a simulated ladder, and their limits.

/// Rows of the log. Five times a million 5v5 matches.
const MAX_SEATS: f64 = 50e6;
const MAX_ACCOUNTS: f64 = 10e6;

/// How the players online are put into matches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Pairing {
    /// Anyone may meet anyone.
    Random,
    /// Players of similar rating meet; the rating is an Elo updated after every match.
    LiveElo,
}

/// The optional columns that the log has. The default is none of them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Columns {
    /// The live Elo rating.
    pub rating_before: bool,
    /// Who queued together.
    pub party: bool,
    /// The time in the queue.
    pub wait_seconds: bool,
    /// The latency to the match's host.
    pub latency_ms: bool,
    /// The player's region.
    pub region: bool,
    /// The match's mode.
    pub mode: bool,
    /// When the account was made.
    pub account_created_at: bool,
    /// Kills and deaths, which follow skill against the lobby.
    pub kills_and_deaths: bool,
    /// Whether the player left early.
    pub quit: bool,
}

impl Columns {
    /// Every optional column.
    pub const ALL: Self = Self {
        rating_before: true,
        party: true,
        wait_seconds: true,
        latency_ms: true,
        region: true,
        mode: true,
        account_created_at: true,
        kills_and_deaths: true,
        quit: true,
    };

    fn parse(names: &str) -> Result<Self, String> {
        let mut columns = Self::default();
        for name in names.split(',').map(str::trim) {
            match name {
                "all" => columns = Self::ALL,
                "none" => {}
                "rating_before" => columns.rating_before = true,
                "party" => columns.party = true,
                "wait_seconds" => columns.wait_seconds = true,
                "latency_ms" => columns.latency_ms = true,
                "region" => columns.region = true,
                "mode" => columns.mode = true,
                "account_created_at" => columns.account_created_at = true,
                "kills" | "deaths" => columns.kills_and_deaths = true,
                "quit" => columns.quit = true,
                _ => return Err(format!("{name:?} is not an optional column")),
            }
        }
        Ok(columns)
    }
}

/// A two-team ladder. Skills, gaps and bonuses are in Elo points, and a team's skill is its players' mean.
#[derive(Debug, Clone, PartialEq, clap::Args)]
#[command(allow_negative_numbers = true)]
#[non_exhaustive]
pub struct Ladder {
    /// The same seed and settings give the same log.
    #[arg(long, value_name = "N", default_value_t = Self::default().seed)]
    pub seed: u64,
    /// The matches in the season.
    #[arg(long, value_name = "N", default_value_t = Self::default().matches)]
    pub matches: usize,
    /// Established players, there from the start. Newcomers and smurfs come on top.
    #[arg(long, value_name = "N", default_value_t = Self::default().players)]
    pub players: usize,
    /// The players in each of the two teams.
    #[arg(long, value_name = "N", default_value_t = Self::default().team_size)]
    pub team_size: usize,
    /// The length of the season.
    #[arg(long, value_name = "N", default_value_t = Self::default().days)]
    pub days: f64,
    /// The standard deviation of established players' skill, around 1500.
    #[arg(long, value_name = "N", default_value_t = Self::default().skill_spread)]
    pub skill_spread: f64,

    /// How the players online are put into matches.
    #[arg(long, value_enum, default_value_t = Self::default().pairing)]
    pub pairing: Pairing,
    /// The standard deviation of the noise added to ratings before pairing. More is looser.
    #[arg(long, value_name = "N", default_value_t = Self::default().pairing_noise)]
    pub pairing_noise: f64,
    /// The live Elo rating's K.
    #[arg(long, value_name = "N", default_value_t = Self::default().k_factor)]
    pub k_factor: f64,
    /// The live rating of a new account.
    #[arg(long, value_name = "N", default_value_t = Self::default().start_rating)]
    pub start_rating: f64,
    /// Whether established players begin with a rating near their skill, instead of `start_rating`.
    #[arg(long, action = clap::ArgAction::Set, default_value_t = Self::default().settled_ratings)]
    pub settled_ratings: bool,

    /// Added to the first team, labelled `blue`; the second is `red`.
    #[arg(long, value_name = "N", default_value_t = Self::default().side_advantage)]
    pub side_advantage: f64,
    /// The share of teams that hold a party of two or more.
    #[arg(long, value_name = "N", default_value_t = Self::default().party_share)]
    pub party_share: f64,
    /// Added to a team that holds a party.
    #[arg(long, value_name = "N", default_value_t = Self::default().party_bonus)]
    pub party_bonus: f64,
    /// The share of matches that are drawn.
    #[arg(long, value_name = "N", default_value_t = Self::default().draw_share)]
    pub draw_share: f64,

    /// Honest accounts that join during the season.
    #[arg(long, value_name = "N", default_value_t = Self::default().newcomers)]
    pub newcomers: usize,
    /// The mean skill of honest newcomers.
    #[arg(long, value_name = "N", default_value_t = Self::default().newcomer_skill)]
    pub newcomer_skill: f64,
    /// The standard deviation of honest newcomers' skill.
    #[arg(long, value_name = "N", default_value_t = Self::default().newcomer_spread)]
    pub newcomer_spread: f64,
    /// How many matches each newcomer and smurf plays before leaving.
    #[arg(long, value_name = "N", default_value_t = Self::default().newcomer_matches)]
    pub newcomer_matches: usize,
    /// New accounts of players who are far better than newcomers.
    #[arg(long, value_name = "N", default_value_t = Self::default().smurfs)]
    pub smurfs: usize,
    /// How far smurfs' skill lies above `newcomer_skill`.
    #[arg(long, value_name = "N", default_value_t = Self::default().smurf_gap)]
    pub smurf_gap: f64,
    /// The standard deviation of smurfs' skill.
    #[arg(long, value_name = "N", default_value_t = Self::default().smurf_spread)]
    pub smurf_spread: f64,
    /// Pairs of established players in which one gives `staged_matches` matches to the other.
    #[arg(long, value_name = "N", default_value_t = Self::default().win_trading_pairs)]
    pub win_trading_pairs: usize,
    /// Established players who throw `staged_matches` matches in a row.
    #[arg(long, value_name = "N", default_value_t = Self::default().derankers)]
    pub derankers: usize,
    /// The matches that each trading pair or deranker stages.
    #[arg(long, value_name = "N", default_value_t = Self::default().staged_matches)]
    pub staged_matches: usize,

    /// The number of regions. Players mostly meet their own.
    #[arg(long, value_name = "N", default_value_t = Self::default().regions)]
    pub regions: usize,
    /// The number of modes. They do not affect results.
    #[arg(long, value_name = "N", default_value_t = Self::default().modes)]
    pub modes: usize,
    /// The mean wait of a solo player of middling rating. Parties and extreme ratings wait longer.
    #[arg(long, value_name = "N", default_value_t = Self::default().mean_wait_seconds)]
    pub mean_wait_seconds: f64,
    /// Optional columns, joined by commas: all, none, rating_before, party, wait_seconds, latency_ms, region, mode, account_created_at, kills, quit.
    #[arg(long, default_value = "rating_before", value_parser = Columns::parse)]
    pub columns: Columns,
}

impl Default for Ladder {
    fn default() -> Self {
        Self {
            seed: 1,
            matches: 10_000,
            players: 500,
            team_size: 1,
            days: 90.0,
            skill_spread: 200.0,
            pairing: Pairing::LiveElo,
            pairing_noise: 30.0,
            k_factor: 24.0,
            start_rating: 1500.0,
            settled_ratings: true,
            side_advantage: 0.0,
            party_share: 0.0,
            party_bonus: 0.0,
            draw_share: 0.0,
            newcomers: 0,
            newcomer_skill: 1500.0,
            newcomer_spread: 120.0,
            newcomer_matches: 40,
            smurfs: 0,
            smurf_gap: 550.0,
            smurf_spread: 0.0,
            win_trading_pairs: 0,
            derankers: 0,
            staged_matches: 20,
            regions: 1,
            modes: 1,
            mean_wait_seconds: 35.0,
            columns: Columns::default(),
        }
    }
}

/// Why a ladder cannot be played.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum LadderError {
    /// A setting is outside its limits.
    #[error("{setting} is {value}, but must be between {min} and {max}")]
    OutOfRange {
        /// Its name, in words.
        setting: &'static str,
        /// The value given.
        value: f64,
        /// The least allowed.
        min: f64,
        /// The most allowed.
        max: f64,
    },
    /// There are not enough players to fill a match, or the roles asked for.
    #[error("{players} players are too few: these settings need at least {needed}")]
    TooFewPlayers {
        /// The number given.
        players: usize,
        /// The least that will do.
        needed: usize,
    },
}

impl Ladder {
    pub(super) fn seats_per_match(&self) -> usize {
        2 * self.team_size
    }

    pub(super) fn check(&self) -> Result<(), LadderError> {
        let ranges = [
            ("team size", self.team_size as f64, 1.0, 100.0),
            (
                "matches",
                self.matches as f64,
                1.0,
                (MAX_SEATS / (2.0 * self.team_size as f64)).floor(),
            ),
            ("players", self.players as f64, 2.0, MAX_ACCOUNTS),
            ("days", self.days, 0.01, 36_500.0),
            ("skill spread", self.skill_spread, 0.0, 2000.0),
            ("pairing noise", self.pairing_noise, 0.0, 10_000.0),
            ("K factor", self.k_factor, 0.0, 400.0),
            ("start rating", self.start_rating, -10_000.0, 10_000.0),
            ("side advantage", self.side_advantage, -2000.0, 2000.0),
            ("party share", self.party_share, 0.0, 1.0),
            ("party bonus", self.party_bonus, -2000.0, 2000.0),
            ("draw share", self.draw_share, 0.0, 1.0),
            ("newcomers", self.newcomers as f64, 0.0, MAX_ACCOUNTS),
            ("newcomer skill", self.newcomer_skill, -10_000.0, 10_000.0),
            ("newcomer spread", self.newcomer_spread, 0.0, 2000.0),
            ("newcomer matches", self.newcomer_matches as f64, 1.0, 100_000.0),
            ("smurfs", self.smurfs as f64, 0.0, MAX_ACCOUNTS),
            ("smurf gap", self.smurf_gap, 0.0, 5000.0),
            ("smurf spread", self.smurf_spread, 0.0, 2000.0),
            ("win trading pairs", self.win_trading_pairs as f64, 0.0, 10_000.0),
            ("derankers", self.derankers as f64, 0.0, MAX_ACCOUNTS),
            ("staged matches", self.staged_matches as f64, 1.0, 1000.0),
            ("regions", self.regions as f64, 1.0, 100.0),
            ("modes", self.modes as f64, 1.0, 100.0),
            ("mean wait", self.mean_wait_seconds, 0.0, 86_400.0),
        ];
        for (setting, value, min, max) in ranges {
            if !(min..=max).contains(&value) {
                return Err(LadderError::OutOfRange { setting, value, min, max });
            }
        }
        let needed = self.seats_per_match().max(2 * self.win_trading_pairs + self.derankers);
        if self.players < needed {
            return Err(LadderError::TooFewPlayers { players: self.players, needed });
        }
        Ok(())
    }
}
