//! One player's matches: skill over time, the strength of opponents, and any flags.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::abuse::{Abuse, LosingRun, TradingPair};
use crate::estimate::{Estimate, Mean, Z_95};
use crate::match_log::{MatchLog, TimePrecision};
use crate::quality::Yardstick;
use crate::rating::Ratings;

/// A career is cut into at most this many stretches.
const MAX_STRETCHES: usize = 20;

/// Skills are judged in hindsight, in Elo points with the average player at 1500.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct PlayerPage {
    pub name: String,
    /// The chosen matches that the player was in.
    pub matches: usize,
    /// A draw counts half, and a free-for-all by the share of other teams beaten.
    pub win_rate: Estimate,
    pub first_skill: Estimate,
    pub last_skill: Estimate,
    /// The mean skill of the player's team, the player included.
    pub own_side: f64,
    /// The mean skill of the other teams.
    pub opponents: f64,
    pub lopsided_share: Estimate,
    /// In time order.
    pub stretches: Vec<Stretch>,
    /// `None` unless the account was judged as a new one. This and the flags come from the whole log.
    pub smurf_probability: Option<f64>,
    pub is_flagged_smurf: bool,
    pub trading_pairs: Vec<TradingPair>,
    pub losing_runs: Vec<LosingRun>,
}

/// A run of the player's matches.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Stretch {
    /// The number of its last match. The player's first is 1.
    pub last_match: usize,
    /// That match's time, in Unix seconds. `None` in a log without times.
    pub played_at: Option<i64>,
    pub matches: usize,
    pub win_rate: f64,
    /// At its last match.
    pub skill: Estimate,
    pub opponents: f64,
    /// The game's own rating before its last match.
    pub logged_rating: Option<f64>,
}

/// The player's part in one match.
struct Appearance {
    game: usize,
    seat: usize,
    score: f64,
    own_side: f64,
    opponents: f64,
}

/// `None` when the player is in none of the matches.
pub(crate) fn page(
    player: u32,
    matches: &[u32],
    log: &MatchLog,
    ratings: &Ratings,
    yardstick: &Yardstick,
    abuse: &Abuse,
) -> Option<PlayerPage> {
    let appear = |&game: &u32| appearance(player, game as usize, log, yardstick);
    let career: Vec<_> = matches.iter().filter_map(appear).collect();
    let games: Vec<_> = career.iter().map(|appearance| appearance.game as u32).collect();
    let wins = career.iter().map(|appearance| appearance.score).sum();
    // The fit takes its own settings for certain, so its interval for one skill can be narrower than the matches allow.
    let least_margin = Z_95 * ratings.players[player as usize].deviation;
    let skill = |seat| yardstick.skill(seat).at_least(least_margin);

    let name = log.players.name(player);
    let were_judged = abuse.findings.smurfs.population.is_some();
    let account = abuse.new_accounts.iter().find(|account| were_judged && account.player == name);
    let pairs = abuse.trading_pairs.iter().filter(|pair| pair.winner == name || pair.loser == name);
    let runs = abuse.losing_runs.iter().filter(|run| run.player == name);
    Some(PlayerPage {
        name: name.to_owned(),
        matches: career.len(),
        win_rate: Estimate::share(wins, career.len() as f64)?,
        first_skill: skill(career.first()?.seat),
        last_skill: skill(career.last()?.seat),
        own_side: mean(&career, |appearance| appearance.own_side),
        opponents: mean(&career, |appearance| appearance.opponents),
        lopsided_share: yardstick.balance(&games)?.lopsided_share,
        stretches: stretches(&career, log, skill),
        smurf_probability: account.map(|account| account.probability),
        is_flagged_smurf: abuse.flagged_smurfs().iter().any(|account| account.player == name),
        trading_pairs: pairs.cloned().collect(),
        losing_runs: runs.cloned().collect(),
    })
}

fn appearance(
    player: u32,
    game: usize,
    log: &MatchLog,
    yardstick: &Yardstick,
) -> Option<Appearance> {
    let seat = log.seats_of_match(game).find(|&seat| log.seat_player[seat] == player)?;
    let own_team = log.teams_of(game).find(|&team| log.seats_of(team).contains(&seat))?;
    let strength = |team| {
        let skills: Mean = log.seats_of(team).map(|seat| yardstick.skill(seat).value).collect();
        skills.value()
    };
    let mut score = Mean::default();
    let mut opponents = Mean::default();
    for rival in log.teams_of(game).filter(|&team| team != own_team) {
        score.add(match log.team_rank[own_team].cmp(&log.team_rank[rival]) {
            std::cmp::Ordering::Less => 1.0,
            std::cmp::Ordering::Equal => 0.5,
            std::cmp::Ordering::Greater => 0.0,
        });
        opponents.add(strength(rival)?);
    }
    let own_side = strength(own_team)?;
    Some(Appearance { game, seat, score: score.value()?, own_side, opponents: opponents.value()? })
}

fn stretches(
    career: &[Appearance],
    log: &MatchLog,
    skill: impl Fn(usize) -> Estimate,
) -> Vec<Stretch> {
    let has_times = log.time_precision != TimePrecision::None;
    let mut stretches = Vec::new();
    let mut last_match = 0;
    for run in career.chunks(career.len().div_ceil(MAX_STRETCHES).max(1)) {
        last_match += run.len();
        let last = &run[run.len() - 1];
        let logged = log.seats.rating_before.as_ref().map(|ratings| f64::from(ratings[last.seat]));
        stretches.push(Stretch {
            last_match,
            played_at: has_times.then_some(log.played_at[last.game]),
            matches: run.len(),
            win_rate: mean(run, |appearance| appearance.score),
            skill: skill(last.seat),
            opponents: mean(run, |appearance| appearance.opponents),
            logged_rating: logged.filter(|rating| rating.is_finite()),
        });
    }
    stretches
}

fn mean(run: &[Appearance], figure: fn(&Appearance) -> f64) -> f64 {
    run.iter().map(figure).sum::<f64>() / run.len() as f64
}
