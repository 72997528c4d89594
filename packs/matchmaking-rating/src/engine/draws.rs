//! Wins, draws and losses from a gap in strength: Rao and Kupper's model, with its draw margin learnt on the way.

use serde::{Deserialize, Serialize};

use super::belief::{Belief, Step, damping};

/// Caps the margin of a log that is nearly all draws.
const MAX_MARGIN: f64 = 20.0;
const MAX_GAP: f64 = 20.0;

/// Turns gaps in strength into chances.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct DrawModel {
    /// The factor by which a team's odds must exceed the other's for a win to be as likely as not. 1 means no draws.
    margin: f64,
    draws: f64,
    /// The sum of P(win) × P(loss), to which the expected number of draws is proportional.
    exposure: f64,
}

impl Default for DrawModel {
    fn default() -> Self {
        Self { margin: 1.0, draws: 0.0, exposure: 2.0 }
    }
}

impl DrawModel {
    /// The chances of a win and of a loss. A draw takes the rest.
    fn chances(&self, gap: f64) -> (f64, f64) {
        let odds = libm::exp(gap.clamp(-MAX_GAP, MAX_GAP));
        (odds / (odds + self.margin), 1.0 / (1.0 + odds * self.margin))
    }

    /// The log-odds that `a` beats `b`, given no draw.
    pub(super) fn lead(&self, a: Belief, b: Belief) -> f64 {
        let gap = (a.mean - b.mean) * damping(a.variance + b.variance);
        if self.draws == 0.0 {
            return gap.clamp(-MAX_GAP, MAX_GAP);
        }
        let (win, loss) = self.chances(gap);
        libm::log(win / loss)
    }

    /// The chance, given no draw, of a team known to be `gap` stronger.
    pub fn chance_at(&self, gap: f64) -> f64 {
        let (win, loss) = self.chances(gap);
        win / (win + loss)
    }

    /// Counts `a`'s `score` against `b`, and returns what it says of `a`. A draw counts as a win and a loss.
    pub(super) fn observe(&mut self, a: Belief, b: Belief, score: f64) -> Step {
        let damping = damping(a.variance + b.variance);
        let (win, loss) = self.chances((a.mean - b.mean) * damping);
        self.draws += f64::from(score == 0.5);
        self.exposure += win * loss;
        let up = f64::from(score >= 0.5) * (1.0 - win);
        let down = f64::from(score <= 0.5) * (1.0 - loss);
        Step { slope: up - down, curvature: up * win + down * loss }.for_part(damping)
    }

    /// Sets the margin at which the draws so far are as many as expected.
    pub(super) fn refit(&mut self) {
        if self.draws > 0.0 {
            self.margin = (1.0 + self.draws / self.exposure).sqrt().min(MAX_MARGIN);
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        self.margin >= 1.0 && self.draws >= 0.0 && self.exposure > 0.0
    }
}
