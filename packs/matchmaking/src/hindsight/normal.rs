//! Normal beliefs, and what a result says about them.

use std::f32::consts::FRAC_1_SQRT_2;

/// Matches the logistic curve to the normal one, so that its mean over a normal belief has a closed form.
const LOGISTIC_TO_NORMAL: f32 = 0.41;

/// A normal belief about a skill, or about a gap between two.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Normal {
    pub mean: f32,
    pub variance: f32,
}

/// A normal likelihood. The default says nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Evidence {
    pub precision: f32,
    /// The precision times the mean.
    pub shift: f32,
}

/// The slope and the curvature of a result's log likelihood, in the mean of a belief.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Pull {
    pub slope: f32,
    pub curvature: f32,
}

impl Normal {
    pub(super) fn given(self, evidence: Evidence) -> Self {
        let kept = 1.0 / (1.0 + self.variance * evidence.precision);
        Self {
            mean: (self.mean + self.variance * evidence.shift) * kept,
            variance: self.variance * kept,
        }
    }

    pub(super) fn minus(self, other: Self) -> Self {
        Self { mean: self.mean - other.mean, variance: self.variance + other.variance }
    }

    /// Evidence that a gap is near zero shrinks its mean and its variance by one `factor`.
    pub(super) fn stretched(self, factor: f32) -> Self {
        Self { mean: factor * self.mean, variance: factor * self.variance }
    }

    /// The belief after a result.
    pub(super) fn pulled(self, pull: Pull) -> Self {
        Self {
            mean: self.mean + self.variance * pull.slope,
            variance: self.variance * (1.0 - self.variance * pull.curvature),
        }
    }

    /// The evidence that turns this belief into [`Self::pulled`].
    pub(super) fn evidence(self, pull: Pull) -> Evidence {
        let scale = 1.0 / (1.0 - self.variance * pull.curvature);
        Evidence {
            precision: pull.curvature * scale,
            shift: (pull.slope + self.mean * pull.curvature) * scale,
        }
    }

    /// The log-odds of a win for a team that leads by this gap.
    pub(super) fn log_odds(self) -> f32 {
        self.mean * self.damping()
    }

    /// What a `score` from 0 to 1 says about this gap.
    pub(super) fn pull(self, score: f32) -> Pull {
        let damping = self.damping();
        let chance = logistic(self.mean * damping);
        Pull {
            slope: damping * (score - chance),
            curvature: damping * damping * chance * (1.0 - chance),
        }
    }

    /// The chance that the gap is wider than `limit`, either way.
    pub(super) fn chance_beyond(self, limit: f32) -> f32 {
        let scale = FRAC_1_SQRT_2 / self.variance.sqrt().max(1e-6);
        let above = libm::erfcf((limit - self.mean) * scale);
        let below = libm::erfcf((limit + self.mean) * scale);
        ((above + below) / 2.0).min(1.0)
    }

    fn damping(self) -> f32 {
        1.0 / (1.0 + LOGISTIC_TO_NORMAL * self.variance).sqrt()
    }
}

impl Evidence {
    pub(super) fn and(self, other: Self) -> Self {
        Self { precision: self.precision + other.precision, shift: self.shift + other.shift }
    }
}

impl Pull {
    /// The pull on something that counts by `weight` in the gap.
    pub(super) fn through(self, weight: f32) -> Self {
        Self { slope: self.slope * weight, curvature: self.curvature * weight * weight }
    }
}

pub(super) fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-log_odds.clamp(-15.0, 15.0)))
}
