//! Wins, draws and losses from a gap in strength: Rao and Kupper's model, with its draw margin learnt on the way.

use crate::rating::replay::{Belief, damping};

/// Caps the margin of a log that is nearly all draws.
const MAX_MARGIN: f64 = 20.0;

/// Turns gaps in strength into chances.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct DrawModel {
    /// The factor by which a team's odds must exceed the other's for a win to be as likely as not. 1 means no draws.
    margin: f64,
    draws: f64,
    /// The sum of P(win) × P(loss), to which the expected number of draws is proportional.
    exposure: f64,
}

/// The chances of a win and of a loss. A draw takes the rest.
#[derive(Debug, Clone, Copy)]
pub(super) struct Chances {
    win: f64,
    loss: f64,
}

impl Default for DrawModel {
    fn default() -> Self {
        Self { margin: 1.0, draws: 0.0, exposure: 2.0 }
    }
}

impl DrawModel {
    pub(super) fn chances(&self, gap: f64) -> Chances {
        let odds = libm::exp(gap.clamp(-20.0, 20.0));
        Chances { win: odds / (odds + self.margin), loss: 1.0 / (1.0 + odds * self.margin) }
    }

    /// The chance, given no draw, of a team known to be `gap` stronger.
    pub(crate) fn chance_at(&self, gap: f64) -> f64 {
        let Chances { win, loss } = self.chances(gap);
        win / (win + loss)
    }

    /// The chance that `a` beats `b`, given no draw.
    pub(crate) fn chance(&self, a: Belief, b: Belief) -> f64 {
        self.chance_at((a.mean - b.mean) * damping(a.variance + b.variance))
    }

    /// The inverse of [`Self::chance_at`].
    pub(crate) fn gap_for(&self, chance: f64) -> f64 {
        let odds = chance / (1.0 - chance);
        let half = (odds - 1.0) / (2.0 * self.margin);
        libm::log(half + (half * half + odds).sqrt())
    }

    pub(super) fn observe(&mut self, chances: Chances, score: f64) {
        self.draws += f64::from(score == 0.5);
        self.exposure += chances.win * chances.loss;
    }

    /// Sets the margin at which the draws so far are as many as expected.
    pub(super) fn refit(&mut self) {
        if self.draws > 0.0 {
            self.margin = (1.0 + self.draws / self.exposure).sqrt().min(MAX_MARGIN);
        }
    }
}

impl Chances {
    /// The slope of a result's log likelihood in the gap, and its curvature. A draw counts as a win and a loss.
    pub(super) fn evidence(self, score: f64) -> (f64, f64) {
        let won = f64::from(score >= 0.5);
        let lost = f64::from(score <= 0.5);
        let up = won * (1.0 - self.win);
        let down = lost * (1.0 - self.loss);
        (up - down, up * self.win + down * self.loss)
    }
}
