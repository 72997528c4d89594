//! Glicko-2. In a replay each match is a rating period, and a team plays as its mean.

use std::f64::consts::PI;

use super::replay::{Belief, ELO_PER_LOGIT, Field, Prefix, Rater, logistic, ranks, score};
use super::settings::{Knob, Setting, Settings};
use crate::match_log::MatchLog;

pub(super) const DEFAULT_TAU: f64 = 0.5;
pub(super) const KNOBS: [Knob; 2] = [
    Knob::positive(Setting::StartingDeviation, 350.0, 1.5),
    Knob::positive(Setting::Volatility, 0.06, 1.0),
];

/// Glickman's convergence tolerance, on the logarithm of the squared volatility.
const TOLERANCE: f64 = 1e-6;

/// A rating on Glicko-2's own scale, which is log-odds.
#[derive(Debug, Clone, Copy)]
pub(super) struct Rating {
    pub mean: f64,
    pub variance: f64,
    pub squared_volatility: f64,
}

/// What one game says of a player who is `gap` above the opponent: score above expectation, and information.
pub(super) fn evidence(gap: f64, opponent_variance: f64, score: f64) -> (f64, f64) {
    let weight = weight(opponent_variance);
    let expected = logistic(weight * gap);
    (weight * (score - expected), weight * weight * expected * (1.0 - expected))
}

fn weight(variance: f64) -> f64 {
    1.0 / (1.0 + 3.0 * variance / (PI * PI)).sqrt()
}

impl Rating {
    /// The rating after a period with this summed [`evidence`]. Glickman's steps are written here in terms of
    /// information, not of its inverse, so that a foregone result and a zero deviation divide by nothing.
    pub(super) fn after(self, surprise: f64, information: f64, tau: f64) -> Self {
        let squared_volatility = self.next_squared_volatility(surprise, information, tau);
        let widened = self.variance + squared_volatility;
        let variance = widened / (1.0 + widened * information);
        Self { mean: self.mean + variance * surprise, variance, squared_volatility }
    }

    /// Solves `shift = pull(shift)` for the root nearest to no change. Infinite when there is none.
    fn next_squared_volatility(self, surprise: f64, information: f64, tau: f64) -> f64 {
        let pull = |squared_volatility: f64| {
            let spread = 1.0 + information * (self.variance + squared_volatility);
            tau * tau * squared_volatility * (surprise * surprise - information * spread)
                / (2.0 * spread * spread)
        };
        let shifted = |shift: f64| self.squared_volatility * libm::exp(shift);
        let first = pull(self.squared_volatility);
        if first * first < TOLERANCE {
            return self.squared_volatility * (1.0 + first);
        }
        let mut shift = first;
        // Repeating the equation converges only for a small shift. A large one is found by bisection.
        let repeats = if first.abs() < 0.1 { 8 } else { 0 };
        for _ in 0..repeats {
            let next = pull(shifted(shift));
            if (next - shift).abs() < TOLERANCE {
                return shifted(next);
            }
            shift = next;
        }
        let is_past_root = |shift: f64| (pull(shifted(shift)) - shift) * first <= 0.0;
        let stride = 0.1f64.copysign(first);
        let Some(mut far) =
            (1..=1000).map(|count| f64::from(count) * stride).find(|&far| is_past_root(far))
        else {
            return f64::INFINITY;
        };
        let mut near = far - stride;
        while (far - near).abs() > TOLERANCE {
            let middle = (near + far) / 2.0;
            if is_past_root(middle) {
                far = middle;
            } else {
                near = middle;
            }
        }
        shifted((near + far) / 2.0)
    }
}

pub(super) struct Glicko2<'a> {
    log: &'a MatchLog,
    ratings: Vec<Rating>,
    field: Field,
}

impl<'a> Glicko2<'a> {
    pub(super) fn new(prefix: Prefix<'a>, settings: &Settings) -> Self {
        let newcomer = Rating {
            mean: 0.0,
            variance: (settings[Setting::StartingDeviation] / ELO_PER_LOGIT).powi(2),
            squared_volatility: settings[Setting::Volatility].powi(2),
        };
        Self { log: prefix.log, ratings: vec![newcomer; prefix.players], field: Field::default() }
    }
}

impl Rater for Glicko2<'_> {
    fn assess(&mut self, match_index: usize, beliefs: &mut Vec<Belief>) {
        for team in self.log.teams_of(match_index) {
            let roster = self.log.roster(team);
            let mut total = Belief::default();
            for &player in roster {
                total.mean += self.ratings[player as usize].mean;
                total.variance += self.ratings[player as usize].variance;
            }
            let size = roster.len() as f64;
            beliefs.push(Belief { mean: total.mean / size, variance: total.variance / size });
        }
    }

    fn chance(&self, a: Belief, b: Belief) -> f64 {
        logistic(weight(a.variance + b.variance) * (a.mean - b.mean))
    }

    fn learn(&mut self, match_index: usize, beliefs: &[Belief]) {
        let ranks = ranks(self.log, match_index);
        self.field.set(ranks);
        let duels = self.field.duels();
        for (own, team) in self.log.teams_of(match_index).enumerate() {
            let (surprise, information) = self.field.mean(own, |other| {
                let gap = beliefs[own].mean - beliefs[other].mean;
                evidence(gap, beliefs[other].variance, score(ranks[own], ranks[other]))
            });
            for &player in self.log.roster(team) {
                let rating = &mut self.ratings[player as usize];
                let next = rating.after(duels * surprise, duels * information, DEFAULT_TAU);
                // Volatility can run away after a string of upsets. Such an update is skipped.
                if next.variance < 1e6 {
                    *rating = next;
                }
            }
        }
    }
}
