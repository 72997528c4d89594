//! Runs a rating system over a log: forecast each match, then learn from it.

use std::f64::consts::LN_10;
use std::ops::Range;

use questline_core::monitor::{Cancelled, Monitor};
pub(crate) use questline_rating::engine::{
    Belief, ELO_PER_LOGIT, Field, bounded, log_odds, logistic, pair_weight, score, scored_pairs,
};

use crate::match_log::MatchLog;

/// Log-odds for one Elo point.
pub(crate) const LOGIT_PER_POINT: f64 = LN_10 / 400.0;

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

    pub(super) fn teams(&self) -> Range<usize> {
        0..self.matches.checked_sub(1).map_or(0, |last| self.log.teams_of(last).end)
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

pub(crate) fn ranks(log: &MatchLog, match_index: usize) -> &[u32] {
    &log.team_rank[log.teams_of(match_index)]
}
