//! Plays a season in rounds: draws who is online, pairs them and decides each match.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::columns::{ColumnWriter, Seat};
use super::population::{Account, accounts, normal};
use super::settings::{Ladder, LadderError, Pairing};
use super::truth::{Role, Simulated, Truth};
use crate::match_log::{MatchLog, TimePrecision};
use crate::rating::replay::score;

/// 2025-01-01T00:00:00Z.
const SEASON_START: i64 = 1_735_689_600;
/// A season has at least this many times the rounds that one newcomer stays for.
const STAYS_PER_SEASON: usize = 5;
/// The chance that a team still wins when one of its players throws.
const THROWN_WIN_PROBABILITY: f64 = 0.02;

impl Ladder {
    /// Plays the season. The same settings always give the same log.
    pub fn simulate(&self) -> Result<Simulated, LadderError> {
        self.check()?;
        Ok(play(self))
    }
}

fn play(ladder: &Ladder) -> Simulated {
    let mut rng = ChaCha8Rng::seed_from_u64(ladder.seed);
    let mut log = MatchLog { time_precision: TimePrecision::Time, ..MatchLog::default() };
    let season = Season {
        ladder,
        accounts: accounts(ladder, &mut rng),
        established: (0..ladder.players).collect(),
        trades: trade_schedule(ladder, &mut rng),
        columns: ColumnWriter::new(ladder, &mut log),
        truth: Truth::default(),
        log,
        rng,
    };
    season.play()
}

struct Season<'a> {
    ladder: &'a Ladder,
    accounts: Vec<Account>,
    established: Vec<usize>,
    /// The match index and the boosted account of each staged match, latest first.
    trades: Vec<(usize, usize)>,
    columns: ColumnWriter<'a>,
    log: MatchLog,
    truth: Truth,
    rng: ChaCha8Rng,
}

impl Season<'_> {
    fn play(mut self) -> Simulated {
        let ladder = self.ladder;
        let size = ladder.seats_per_match();
        let new_accounts = ladder.newcomers + ladder.smurfs;
        let mut round_matches = ladder.players / 2 / size;
        if new_accounts > 0 {
            round_matches =
                round_matches.min(ladder.matches / (STAYS_PER_SEASON * ladder.newcomer_matches));
        }
        let round_seats = round_matches.max(1) * size;
        // The last to arrive still has time to play every match.
        let arrival_span = ladder.matches - ladder.matches / (STAYS_PER_SEASON - 1);
        let mut visitors = Vec::new();
        let mut arrived = 0;
        while !self.is_over() {
            let due = (new_accounts * self.log.match_count() / arrival_span).min(new_accounts);
            visitors.extend((arrived..due).map(|index| ladder.players + index));
            arrived = due;
            visitors.retain(|&visitor| self.accounts[visitor].matches < ladder.newcomer_matches);
            let online = self.draw_online(&visitors, round_seats);
            self.play_round(online);
        }
        Simulated { log: self.log, truth: self.truth }
    }

    fn is_over(&self) -> bool {
        self.log.match_count() >= self.ladder.matches
    }

    /// Every visitor, and established players to fill whole matches.
    fn draw_online(&mut self, visitors: &[usize], round_seats: usize) -> Vec<usize> {
        let size = self.ladder.seats_per_match();
        let seats = round_seats.max(visitors.len()).next_multiple_of(size);
        let (drawn, _) = self.established.partial_shuffle(&mut self.rng, seats - visitors.len());
        [visitors, drawn].concat()
    }

    fn play_round(&mut self, online: Vec<usize>) {
        let mut keyed: Vec<(u32, f64, usize)> = Vec::with_capacity(online.len());
        for index in online {
            let account = &self.accounts[index];
            let noise = normal(&mut self.rng);
            let key = match self.ladder.pairing {
                Pairing::Random => noise,
                Pairing::LiveElo => account.rating + self.ladder.pairing_noise * noise,
            };
            keyed.push((account.region, key, index));
        }
        keyed.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        let mut order: Vec<usize> = keyed.into_iter().map(|(_, _, index)| index).collect();
        let mut lobbies: Vec<&mut [usize]> =
            order.chunks_exact_mut(self.ladder.seats_per_match()).collect();
        lobbies.shuffle(&mut self.rng);
        for lobby in lobbies {
            self.play_due_trades();
            if self.is_over() {
                return;
            }
            lobby.shuffle(&mut self.rng);
            self.play_match(lobby, None);
        }
    }

    fn play_due_trades(&mut self) {
        while !self.is_over()
            && let Some((_, boosted)) =
                self.trades.pop_if(|(due, _)| *due <= self.log.match_count())
        {
            let feeder = boosted + 1;
            let size = self.ladder.seats_per_match();
            let (drawn, _) = self.established.partial_shuffle(&mut self.rng, size);
            let others = drawn
                .iter()
                .copied()
                .filter(|&other| other != boosted && other != feeder)
                .take(size - 2);
            let mut lobby: Vec<usize> =
                [boosted].into_iter().chain(others).chain([feeder]).collect();
            if self.rng.random() {
                lobby.reverse();
            }
            self.play_match(&lobby, Some(feeder));
        }
    }

    /// The first half of `lobby` plays the second.
    fn play_match(&mut self, lobby: &[usize], feeder: Option<usize>) {
        let ladder = self.ladder;
        let index = self.log.match_count();
        let parties = [self.draw_party(), self.draw_party()];
        let throwing: Vec<bool> =
            lobby.iter().map(|&account| self.throws(account) || feeder == Some(account)).collect();
        let chance = self.true_chance(lobby, parties, &throwing);
        let is_draw = self.rng.random_bool(ladder.draw_share);
        let first_wins = self.rng.random_bool(chance);
        let ranks = match (is_draw, first_wins) {
            (true, _) => [1, 1],
            (false, true) => [1, 2],
            (false, false) => [2, 1],
        };

        let played_at =
            SEASON_START + (ladder.days * 86_400.0 * index as f64 / ladder.matches as f64) as i64;
        let ids: Vec<u32> = lobby.iter().map(|&account| self.log_id(account, played_at)).collect();
        let (blue, red) = ids.split_at(ladder.team_size);
        self.log.push_match(
            &format!("m{}", index + 1),
            played_at,
            &[("blue", ranks[0], blue), ("red", ranks[1], red)],
        );
        self.truth.first_team_win_probability.push(chance);

        self.push_columns(lobby, parties, &throwing);
        self.update_ratings(lobby, score(ranks[0], ranks[1]));
    }

    /// The first team's mean `value` less the second's.
    fn lead(&self, lobby: &[usize], value: fn(&Account) -> f64) -> f64 {
        let total = |team: &[usize]| team.iter().map(|&at| value(&self.accounts[at])).sum::<f64>();
        let (first, second) = lobby.split_at(self.ladder.team_size);
        (total(first) - total(second)) / self.ladder.team_size as f64
    }

    /// The first team's chance of winning, given no draw.
    fn true_chance(&self, lobby: &[usize], parties: [usize; 2], throwing: &[bool]) -> f64 {
        let ladder = self.ladder;
        let (first_throws, second_throws) = throwing.split_at(ladder.team_size);
        let skill_lead = self.lead(lobby, |account| account.skill);
        let party_lead = f64::from(parties[0] > 1) - f64::from(parties[1] > 1);
        match (first_throws.contains(&true), second_throws.contains(&true)) {
            (true, false) => THROWN_WIN_PROBABILITY,
            (false, true) => 1.0 - THROWN_WIN_PROBABILITY,
            _ => elo_chance(skill_lead + ladder.side_advantage + party_lead * ladder.party_bonus),
        }
    }

    /// Moves the live Elo ratings by the first team's `score`.
    fn update_ratings(&mut self, lobby: &[usize], score: f64) {
        let expected = elo_chance(self.lead(lobby, |account| account.rating));
        let change = self.ladder.k_factor * (score - expected);
        for (position, &at) in lobby.iter().enumerate() {
            let account = &mut self.accounts[at];
            account.rating += if position < self.ladder.team_size { change } else { -change };
            account.matches += 1;
        }
    }

    fn push_columns(&mut self, lobby: &[usize], parties: [usize; 2], throwing: &[bool]) {
        let ladder = self.ladder;
        self.columns.push_match(&mut self.log);
        let host_region = self.accounts[lobby[0]].region;
        let lobby_skill =
            lobby.iter().map(|&at| self.accounts[at].skill).sum::<f64>() / lobby.len() as f64;
        for (position, &at) in lobby.iter().enumerate() {
            let side = position / ladder.team_size;
            let slot = position % ladder.team_size;
            let account = &self.accounts[at];
            let party_size = if slot < parties[side] { parties[side] as u8 } else { 1 };
            let seat = Seat {
                account,
                party_size,
                host_region,
                lobby_skill,
                throwing: throwing[position],
            };
            self.columns.push_seat(&mut self.log, &seat);
        }
    }

    /// The size of a team's party; 1 is none.
    fn draw_party(&mut self) -> usize {
        let holds_one = self.ladder.team_size > 1 && self.rng.random_bool(self.ladder.party_share);
        if holds_one { self.rng.random_range(2..=self.ladder.team_size) } else { 1 }
    }

    fn throws(&mut self, account: usize) -> bool {
        let (from, left) = &mut self.accounts[account].throws;
        let throws = *left > 0 && self.log.match_count() >= *from;
        *left -= usize::from(throws);
        throws
    }

    /// Players are named in order of appearance, so a name says nothing about its role.
    fn log_id(&mut self, account: usize, played_at: i64) -> u32 {
        let account = &mut self.accounts[account];
        *account.log_id.get_or_insert_with(|| {
            self.truth.skill.push(account.skill as f32);
            self.truth.role.push(account.role);
            let is_new = matches!(account.role, Role::Newcomer | Role::Smurf);
            self.columns.push_account(
                &mut self.log,
                if is_new { played_at } else { SEASON_START },
                is_new,
            );
            let name = format!("p{}", self.log.players.len() + 1);
            self.log.players.intern(&name)
        })
    }
}

/// Each pair stages its matches within a tenth of the season.
fn trade_schedule(ladder: &Ladder, rng: &mut ChaCha8Rng) -> Vec<(usize, usize)> {
    let mut trades = Vec::new();
    for pair in 0..ladder.win_trading_pairs {
        let from = rng.random_range(0..=ladder.matches * 4 / 5);
        trades.extend(
            (0..ladder.staged_matches)
                .map(|_| (from + rng.random_range(0..=ladder.matches / 10), 2 * pair)),
        );
    }
    trades.sort_unstable_by(|a, b| b.cmp(a));
    trades
}

fn elo_chance(lead: f64) -> f64 {
    1.0 / (1.0 + libm::exp10(-lead / 400.0))
}
