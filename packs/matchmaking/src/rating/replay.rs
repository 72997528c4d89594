//! Runs a rating system over a log: forecast each match, then learn from it.

use std::f64::consts::{LN_10, PI};
use std::ops::Range;

use questline_core::monitor::{Cancelled, Monitor};

use crate::match_log::MatchLog;

/// Elo points for one unit of log-odds.
pub(crate) const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// Log-odds for one Elo point.
pub(crate) const LOGIT_PER_POINT: f64 = LN_10 / 400.0;

/// A free-for-all result is read against this many opponents at most, so cost is linear in the field.
const MAX_OPPONENTS: usize = 16;

/// A team's strength before a match, in log-odds.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Belief {
    pub mean: f64,
    pub variance: f64,
}

impl Belief {
    /// Updates a term that many matches share, by the slope and curvature of one result's log likelihood.
    pub(super) fn absorb(&mut self, slope: f64, curvature: f64) {
        self.variance /= 1.0 + self.variance * curvature;
        self.mean += self.variance * slope;
    }
}

pub(super) trait Rater {
    /// Pushes one belief a team. It must not read the match's ranks.
    fn assess(&mut self, match_index: usize, beliefs: &mut Vec<Belief>);

    /// The chance that `a` finishes ahead of `b`, given no draw.
    fn chance(&self, a: Belief, b: Belief) -> f64;

    fn learn(&mut self, match_index: usize, beliefs: &[Belief]);
}

/// The first `matches` matches of a log.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Prefix<'a> {
    pub log: &'a MatchLog,
    pub matches: usize,
    /// One past the highest player id in those matches.
    pub players: usize,
}

impl<'a> Prefix<'a> {
    pub(super) fn new(log: &'a MatchLog, matches: usize) -> Self {
        let mut prefix = Self { log, matches, players: 0 };
        prefix.players =
            log.seat_player[prefix.seats()].iter().max().map_or(0, |&player| player as usize + 1);
        prefix
    }

    pub(crate) fn whole(log: &'a MatchLog) -> Self {
        Self { log, matches: log.match_count(), players: log.players.len() }
    }

    pub(super) fn seats(&self) -> Range<usize> {
        0..self.matches.checked_sub(1).map_or(0, |last| self.log.seats_of_match(last).end)
    }

    /// Calls `observe` between each match's forecast and its update.
    pub(super) fn replay<R: Rater>(
        &self,
        rater: &mut R,
        monitor: &dyn Monitor,
        mut observe: impl FnMut(usize, &R, &[Belief]),
    ) -> Result<(), Cancelled> {
        let mut beliefs = Vec::new();
        let mut teams_since_check = 0;
        monitor.check()?;
        for match_index in 0..self.matches {
            beliefs.clear();
            rater.assess(match_index, &mut beliefs);
            observe(match_index, rater, &beliefs);
            rater.learn(match_index, &beliefs);
            teams_since_check += beliefs.len();
            if teams_since_check > 50_000 {
                teams_since_check = 0;
                monitor.check()?;
            }
        }
        Ok(())
    }
}

pub(crate) fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-log_odds))
}

pub(crate) fn log_odds(chance: f64) -> f64 {
    let chance = bounded(chance);
    libm::log(chance / (1.0 - chance))
}

/// Keeps one wrong certainty from making a loss infinite.
pub(super) fn bounded(chance: f64) -> f64 {
    chance.clamp(1e-9, 1.0 - 1e-9)
}

/// The factor by which uncertainty about a gap in strength shrinks its log-odds (MacKay's approximation).
pub(super) fn damping(variance: f64) -> f64 {
    1.0 / (1.0 + PI / 8.0 * variance).sqrt()
}

/// 1 for a win, a half for a draw and 0 for a loss.
pub(crate) fn score(rank: u32, opponent_rank: u32) -> f64 {
    0.5 + 0.5 * f64::from(opponent_rank.cmp(&rank) as i8)
}

pub(crate) fn ranks(log: &MatchLog, match_index: usize) -> &[u32] {
    &log.team_rank[log.teams_of(match_index)]
}

/// The pairs of teams on which a match is scored: all in a small field, and a fixed draw of two a team in a large one.
/// The choice never depends on the result.
pub(crate) fn scored_pairs(match_index: usize, teams: usize, mut visit: impl FnMut(usize, usize)) {
    if teams <= 5 {
        return (1..teams).for_each(|b| (0..b).for_each(|a| visit(a, b)));
    }
    for draw in 0..2 * teams {
        let mut hash =
            ((match_index as u64) << 32 | draw as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        hash = (hash ^ hash >> 32).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32;
        visit(draw / 2, (draw / 2 + 1 + hash as usize % (teams - 1)) % teams);
    }
}

/// Independent results that one scored pair is worth: a field of n teams holds about n - 1.
pub(crate) fn pair_weight(teams: usize) -> f64 {
    if teams <= 5 { 2.0 / teams as f64 } else { (teams - 1) as f64 / (2 * teams) as f64 }
}

/// Picks the opponents that a team's result is read against.
#[derive(Debug, Default)]
pub(super) struct Field {
    by_rank: Vec<usize>,
}

impl Field {
    pub(super) fn set(&mut self, ranks: &[u32]) {
        self.by_rank.clear();
        self.by_rank.extend(0..ranks.len());
        if ranks.len() > MAX_OPPONENTS + 1 {
            self.by_rank.sort_by_key(|&team| ranks[team]);
        }
    }

    /// The mean of `compare` over all opponents or, in a large field, over some spread evenly through the ranking.
    pub(super) fn mean(
        &self,
        team: usize,
        mut compare: impl FnMut(usize) -> (f64, f64),
    ) -> (f64, f64) {
        let teams = self.by_rank.len();
        if teams == 2 {
            return compare(1 - team);
        }
        let picks = if teams > MAX_OPPONENTS + 1 { MAX_OPPONENTS } else { teams };
        let mut first = 0.0;
        let mut second = 0.0;
        let mut count = 0.0;
        for pick in 0..picks {
            let opponent = self.by_rank[(2 * pick + 1) * teams / (2 * picks)];
            if opponent != team {
                let (a, b) = compare(opponent);
                first += a;
                second += b;
                count += 1.0;
            }
        }
        (first / count, second / count)
    }

    /// How many duels a team's result is worth. Its comparisons share its one performance, so they correlate by a third.
    pub(super) fn duels(&self) -> f64 {
        let opponents = (self.by_rank.len() - 1) as f64;
        3.0 * opponents / (opponents + 2.0)
    }
}
