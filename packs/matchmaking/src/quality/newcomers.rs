//! What a new player's first matches are like, and how many players stay through them.

use super::findings::{Finding, NewcomerMatch, Newcomers, Unsupported};
use super::yardstick::Yardstick;
use crate::estimate::Estimate;
use crate::match_log::{MatchLog, TimePrecision};

/// A player's first matches are this many.
pub(crate) const FIRST_MATCHES: usize = 20;
const MIN_PLAYERS: usize = 20;
/// An account made this long before the log starts has probably played already.
const MAX_ACCOUNT_AGE: i64 = 2 * 86_400;

/// The match before which a player who is first seen is taken to have been there already.
pub(crate) fn end_of_opening(log: &MatchLog) -> usize {
    log.match_count() / 5
}

/// The match from which too little of the log is left to see whether a player comes back.
pub(super) fn start_of_ending(log: &MatchLog) -> usize {
    log.match_count() * 3 / 4
}

/// By player: whether they are new. The account's age tells, or else their turning up after the log's opening.
fn who_is_new(log: &MatchLog) -> Vec<bool> {
    let mut is_new = vec![true; log.players.len()];
    for seat in (0..end_of_opening(log)).flat_map(|match_index| log.seats_of_match(match_index)) {
        is_new[log.seat_player[seat] as usize] = false;
    }
    if let Some((created, start)) = account_times(log).zip(log.played_at.first()) {
        for (is_new, created) in is_new.iter_mut().zip(created) {
            *is_new =
                created.map_or(*is_new, |created| created >= start.saturating_sub(MAX_ACCOUNT_AGE));
        }
    }
    is_new
}

/// By seat: whether it is among a new player's first `matches`.
pub(crate) fn early_seats(log: &MatchLog, matches: usize) -> Vec<bool> {
    let mut left: Vec<usize> =
        who_is_new(log).iter().map(|&is_new| if is_new { matches } else { 0 }).collect();
    let take = |&player: &u32| {
        let left = &mut left[player as usize];
        let is_early = *left > 0;
        *left -= usize::from(is_early);
        is_early
    };
    log.seat_player.iter().map(take).collect()
}

fn account_times(log: &MatchLog) -> Option<&[Option<i64>]> {
    log.account_created_at.as_deref().filter(|_| log.time_precision != TimePrecision::None)
}

/// The newcomers' matches of one number, such as everyone's third.
#[derive(Clone, Default)]
struct Round {
    matches: Vec<u32>,
    score: f64,
    /// The players for whom enough of the log is left to see them come back.
    watched: f64,
    came_back: f64,
}

pub(super) fn measure(
    log: &MatchLog,
    yardstick: &Yardstick,
    selected: &[u32],
) -> Finding<Newcomers> {
    let rounds = rounds(log, selected);
    let players = rounds[0].matches.len();
    if players < MIN_PLAYERS {
        return Finding::Unsupported(Unsupported::TooFewNewcomers);
    }
    let mut by_match = Vec::new();
    let mut staying = Staying::default();
    for (round, number) in rounds.iter().zip(1..) {
        // A match is one piece of evidence, however many newcomers it holds.
        let mut distinct_matches = round.matches.clone();
        distinct_matches.dedup();
        let Some(balance) = yardstick.balance(&distinct_matches) else { break };
        let players = round.matches.len();
        let Some(win_rate) = Estimate::share(round.score, players as f64) else { break };
        let lopsided_share = balance.lopsided_share;
        by_match.push(NewcomerMatch {
            number,
            players,
            win_rate,
            lopsided_share,
            stay: staying.share(),
        });
        staying.add(round);
    }
    let mut matches: Vec<u32> = rounds.iter().flat_map(|round| &round.matches).copied().collect();
    let seats = matches.len() as f64;
    let score: f64 = rounds.iter().map(|round| round.score).sum();
    matches.sort_unstable();
    matches.dedup();
    // One player's results are alike, so each counts as half an independent one.
    let figures = Estimate::share(score / 2.0, seats / 2.0).zip(yardstick.balance(&matches));
    let Some((win_rate, balance)) = figures else {
        return Finding::Unsupported(Unsupported::TooFewNewcomers);
    };
    Finding::Measured(Newcomers {
        first_matches: FIRST_MATCHES,
        players,
        by_account_age: account_times(log).is_some(),
        win_rate,
        lopsided_share: balance.lopsided_share,
        stay: by_match.get(FIRST_MATCHES - 1).map_or(staying.share(), |last| last.stay),
        by_match,
    })
}

fn rounds(log: &MatchLog, selected: &[u32]) -> Vec<Round> {
    let is_new = who_is_new(log);
    let mut totals = vec![0; log.players.len()];
    for &player in &log.seat_player {
        totals[player as usize] += 1;
    }
    let mut rounds = vec![Round::default(); FIRST_MATCHES];
    let mut played = vec![0; log.players.len()];
    let mut selected = selected.iter().peekable();
    for match_index in 0..log.match_count() {
        let is_selected = selected.next_if_eq(&&(match_index as u32)).is_some();
        for team in log.teams_of(match_index) {
            for &player in log.roster(team).iter().filter(|&&player| is_new[player as usize]) {
                let player = player as usize;
                played[player] += 1;
                let Some(round) = rounds.get_mut(played[player] - 1).filter(|_| is_selected) else {
                    continue;
                };
                round.matches.push(match_index as u32);
                round.score += share_beaten(log, match_index, team);
                if match_index < start_of_ending(log) {
                    round.watched += 1.0;
                    round.came_back += f64::from(played[player] < totals[player]);
                }
            }
        }
    }
    rounds
}

/// The share of its opponents that a team finished ahead of. A draw counts half.
fn share_beaten(log: &MatchLog, match_index: usize, team: usize) -> f64 {
    let ranks = &log.team_rank[log.teams_of(match_index)];
    let balance: i32 = ranks.iter().map(|other| other.cmp(&log.team_rank[team]) as i32).sum();
    0.5 + 0.5 * f64::from(balance) / (ranks.len() - 1) as f64
}

/// Kaplan and Meier's estimate of the share still playing, which does not take the log's end for leaving.
struct Staying {
    /// `None` once there was nobody left to watch.
    share: Option<f64>,
    /// Greenwood's sum: the variance of the share's logarithm.
    variance: f64,
    first_watched: Option<f64>,
}

impl Default for Staying {
    fn default() -> Self {
        Self { share: Some(1.0), variance: 0.0, first_watched: None }
    }
}

impl Staying {
    fn add(&mut self, round: &Round) {
        self.first_watched.get_or_insert(round.watched);
        if round.watched == 0.0 {
            self.share = self.share.filter(|&share| share == 0.0);
            return;
        }
        self.share = self.share.map(|share| share * round.came_back / round.watched);
        self.variance +=
            (round.watched - round.came_back) / (round.watched * round.came_back.max(1.0));
    }

    /// Wilson's interval, for the number of players that would give Greenwood's variance.
    fn share(&self) -> Option<Estimate> {
        let share = self.share?;
        let Some(watched) = self.first_watched else { return Some(Estimate::normal(share, 0.0)) };
        let is_certain = share == 0.0 || share == 1.0;
        let players = if is_certain { watched } else { (1.0 - share) / (share * self.variance) };
        Estimate::share(share * players, players)
    }
}
