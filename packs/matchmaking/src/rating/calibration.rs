//! Keeps a model's forecasts as bold as its recent record warrants.
//!
//! How well past results foretell the next ones changes along a log: with the event, the season or a patch. One factor
//! on the log-odds follows that, learnt from earlier matches only. It never feeds back into the ratings.

use super::replay::{
    Belief, Prefix, Rater, log_odds, logistic, pair_weight, ranks, score, scored_pairs,
};
use super::settings::{Setting, Settings};
use crate::match_log::MatchLog;

/// The factor never turns the favourite into the underdog, and never runs away.
const FACTORS: (f64, f64) = (0.1, 3.0);

pub(super) struct Calibrated<'a, R> {
    log: &'a MatchLog,
    pub inner: R,
    factor: Belief,
    drift: f64,
}

impl<'a, R> Calibrated<'a, R> {
    pub(super) fn new(prefix: Prefix<'a>, inner: R, settings: &Settings) -> Self {
        let drift = settings[Setting::ConfidenceDrift].powi(2);
        Self { log: prefix.log, inner, factor: Belief { mean: 1.0, variance: 0.0 }, drift }
    }
}

impl<R: Rater> Rater for Calibrated<'_, R> {
    fn assess(&mut self, match_index: usize, beliefs: &mut Vec<Belief>) {
        self.inner.assess(match_index, beliefs);
    }

    fn chance(&self, a: Belief, b: Belief) -> f64 {
        logistic(self.factor.mean * log_odds(self.inner.chance(a, b)))
    }

    fn learn(&mut self, match_index: usize, beliefs: &[Belief]) {
        let ranks = ranks(self.log, match_index);
        let weight = pair_weight(ranks.len());
        let mut slope = 0.0;
        let mut curvature = 0.0;
        scored_pairs(match_index, ranks.len(), |a, b| {
            if ranks[a] != ranks[b] {
                let lead = log_odds(self.inner.chance(beliefs[a], beliefs[b]));
                let chance = logistic(self.factor.mean * lead);
                slope += weight * lead * (score(ranks[a], ranks[b]) - chance);
                curvature += weight * lead * lead * chance * (1.0 - chance);
            }
        });
        self.factor.variance += self.drift;
        self.factor.absorb(slope, curvature);
        self.factor.mean = self.factor.mean.clamp(FACTORS.0, FACTORS.1);
        self.inner.learn(match_index, beliefs);
    }
}
