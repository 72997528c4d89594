//! The game's own rating, as a forecaster and as a prior.

use std::f64::consts::LN_10;

use super::replay::{Belief, Prefix, Rater, logistic};
use super::settings::{Knob, Setting, Settings};
use crate::estimate::Mean;
use crate::match_log::MatchLog;

/// Taken at face value, a logged rating is on Elo's scale.
pub(super) const FACE_VALUE: [Knob; 1] = [Knob::positive(Setting::RatingScale, 400.0, 1.5)];

const MAX_SAMPLE: usize = 200_000;

/// Where the logged ratings of the training matches lie.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct LoggedScale {
    centre: f64,
    pub(super) spread: f64,
    /// The value that the game logs for a player whom it has not rated yet.
    pub(super) placeholder: Option<f32>,
}

impl LoggedScale {
    /// `None` when the log has no ratings, or they do not vary.
    pub(super) fn learn(training: Prefix) -> Option<Self> {
        let ratings = &training.log.seats.rating_before.as_ref()?[training.seats()];
        let stride = ratings.len() / MAX_SAMPLE + 1;
        let mut sample: Vec<f32> =
            ratings.iter().step_by(stride).copied().filter(|value| value.is_finite()).collect();
        sample.sort_by(f32::total_cmp);
        let mut runs: Vec<&[f32]> = sample.chunk_by(|a, b| a == b).collect();
        runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
        let placeholder = match runs[..] {
            [first, second, _, ..] if first.len() >= 10 && first.len() >= 3 * second.len() => {
                Some(first[0])
            }
            _ => None,
        };
        let rated: Mean = sample
            .iter()
            .filter(|&&value| Some(value) != placeholder)
            .map(|&value| value.into())
            .collect();
        let spread = rated.deviation().filter(|&spread| spread > 0.0)?;
        Some(Self { centre: rated.value()?, spread, placeholder })
    }

    /// In standard deviations from the centre. `None` for a player who is not rated.
    pub(super) fn standardised(&self, rating: f32) -> Option<f64> {
        self.is_rated(rating)
            .then(|| ((f64::from(rating) - self.centre) / self.spread).clamp(-8.0, 8.0))
    }

    pub(crate) fn is_rated(&self, rating: f32) -> bool {
        rating.is_finite() && Some(rating) != self.placeholder
    }

    pub(super) fn knobs(&self) -> [Knob; 1] {
        [Knob::positive(Setting::RatingScale, 2.0 * self.spread, 1.5)]
    }

    /// A starting rating such as 1500 is the game's real guess. A zero far below all other ratings is not.
    fn face_value(&self, rating: f32) -> f64 {
        let is_blank =
            rating == 0.0 && self.placeholder == Some(0.0) && self.centre > 3.0 * self.spread;
        if rating.is_finite() && !is_blank { rating.into() } else { self.centre }
    }
}

pub(super) struct Logged<'a> {
    log: &'a MatchLog,
    ratings: &'a [f32],
    scale: LoggedScale,
    logits_per_point: f64,
}

impl<'a> Logged<'a> {
    pub(super) fn new(
        prefix: Prefix<'a>,
        ratings: &'a [f32],
        scale: LoggedScale,
        settings: &Settings,
    ) -> Self {
        Self {
            log: prefix.log,
            ratings,
            scale,
            logits_per_point: LN_10 / settings[Setting::RatingScale],
        }
    }
}

impl Rater for Logged<'_> {
    fn assess(&mut self, match_index: usize, beliefs: &mut Vec<Belief>) {
        for team in self.log.teams_of(match_index) {
            let ratings = &self.ratings[self.log.seats_of(team)];
            let total: f64 = ratings.iter().map(|&rating| self.scale.face_value(rating)).sum();
            beliefs.push(Belief {
                mean: self.logits_per_point * total / ratings.len() as f64,
                variance: 0.0,
            });
        }
    }

    fn chance(&self, a: Belief, b: Belief) -> f64 {
        logistic(a.mean - b.mean)
    }

    fn learn(&mut self, _match_index: usize, _beliefs: &[Belief]) {}
}
