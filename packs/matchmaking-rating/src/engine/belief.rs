//! Normal beliefs, and the scale that they are held on.

use std::f64::consts::{LN_10, PI};

use serde::{Deserialize, Serialize};

/// Elo points for one unit of log-odds.
pub const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

/// A normal belief about a skill or a strength.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Belief {
    /// In log-odds.
    pub mean: f64,
    /// In log-odds, squared.
    pub variance: f64,
}

/// What an observation says of a belief: the slope and curvature of its log likelihood in the belief's mean.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Step {
    pub slope: f64,
    pub curvature: f64,
}

impl Step {
    /// The same step, for a part that counts `weight` times in the whole.
    pub(super) fn for_part(self, weight: f64) -> Self {
        Self { slope: weight * self.slope, curvature: weight * weight * self.curvature }
    }

    /// The share of `variance` that is left after the step. No one match may take nearly all of it.
    pub(super) fn share_kept(self, variance: f64) -> f64 {
        (1.0 - variance * self.curvature).max(0.1)
    }
}

impl Belief {
    /// Takes a step whose slope and curvature already allow for this belief's variance.
    pub(super) fn take(&mut self, step: Step) {
        self.mean += self.variance * step.slope;
        self.variance *= step.share_kept(self.variance);
    }

    /// Takes a step that was worked out as if this belief were certain, as for a term that many matches share.
    pub(super) fn absorb(&mut self, step: Step) {
        self.variance /= 1.0 + self.variance * step.curvature;
        self.mean += self.variance * step.slope;
    }
}

/// An observation less what was expected of it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Surprise {
    size: f64,
    precision: f64,
}

impl Surprise {
    /// An observation of NaN is missing, and says nothing.
    pub(super) fn new(observed: f64, expected: Belief, noise: f64) -> Self {
        if !observed.is_finite() {
            return Self { size: 0.0, precision: 0.0 };
        }
        Self { size: observed - expected.mean, precision: 1.0 / (expected.variance + noise) }
    }
}

/// One step for each surprise, when they all share an unknown level: only their differences count.
pub(super) fn contrast(surprises: &[Surprise]) -> impl Iterator<Item = Step> {
    let total: f64 = surprises.iter().map(|surprise| surprise.precision).sum();
    let share = if total > 0.0 { 1.0 / total } else { 0.0 };
    let level =
        share * surprises.iter().map(|surprise| surprise.precision * surprise.size).sum::<f64>();
    surprises.iter().map(move |surprise| Step {
        slope: surprise.precision * (surprise.size - level),
        curvature: surprise.precision * (1.0 - surprise.precision * share),
    })
}

/// The chance that these log-odds stand for.
#[inline]
pub fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-log_odds))
}

/// The inverse of [`logistic`], on a [`bounded`] chance.
#[inline]
pub fn log_odds(chance: f64) -> f64 {
    let chance = bounded(chance);
    libm::log(chance / (1.0 - chance))
}

/// Keeps one wrong certainty from making a loss infinite.
#[inline]
pub fn bounded(chance: f64) -> f64 {
    chance.clamp(1e-9, 1.0 - 1e-9)
}

/// The factor by which uncertainty about a gap in strength shrinks its log-odds (MacKay's approximation).
#[inline]
pub fn damping(variance: f64) -> f64 {
    1.0 / (1.0 + PI / 8.0 * variance).sqrt()
}
