//! Weng and Lin's model, step for step as `BradleyTerryFull` in Python's openskill, so that tuned settings carry over.
//!
//! A team is the sum of its players. The library learns by a logistic curve, and forecasts by a normal one.

use std::f64::consts::SQRT_2;

use super::replay::{Belief, Field, Prefix, Rater, logistic, ranks, score};
use super::settings::{Knob, Setting, Settings};
use crate::match_log::MatchLog;

const BETA: f64 = 25.0 / 6.0;
const TAU: Knob = Knob::positive(Setting::Tau, 25.0 / 300.0, 1.5);
/// The library's defaults.
pub(super) const KNOBS: [Knob; 2] = [Knob::positive(Setting::Beta, BETA, 1.5), TAU];

const NEWCOMER: Belief = Belief { mean: 25.0, variance: 625.0 / 9.0 };
/// The least share of a player's variance that survives one match.
const KAPPA: f64 = 1e-4;
/// The library reads a result against every opponent. In a larger field, this many stand for them all.
const MAX_OPPONENTS: usize = 32;

/// Each opponent adds a full update, so a large field overshoots at the default beta, and tuning starts higher.
pub(super) fn knobs(trial: Prefix) -> [Knob; 2] {
    let teams = trial.teams().len() as f64 / trial.matches.max(1) as f64;
    let opponents = (teams - 1.0).max(1.0);
    [Knob::positive(Setting::Beta, BETA * opponents.sqrt(), 1.5), TAU]
}

pub(super) struct WengLin<'a> {
    log: &'a MatchLog,
    noise: f64,
    drift: f64,
    ratings: Vec<Belief>,
    field: Field,
    /// The current match's teams, after their drift.
    drifted: Vec<Belief>,
}

impl<'a> WengLin<'a> {
    pub(super) fn new(prefix: Prefix<'a>, settings: &Settings) -> Self {
        Self {
            log: prefix.log,
            noise: 2.0 * settings[Setting::Beta].powi(2),
            drift: settings[Setting::Tau].powi(2),
            ratings: vec![NEWCOMER; prefix.players],
            field: Field::reading(MAX_OPPONENTS),
            drifted: Vec::new(),
        }
    }

    fn scale(&self, a: Belief, b: Belief) -> f64 {
        (a.variance + b.variance + self.noise).sqrt()
    }
}

impl Rater for WengLin<'_> {
    fn assess(&mut self, match_index: usize, beliefs: &mut Vec<Belief>) {
        for team in self.log.teams_of(match_index) {
            let mut total = Belief::default();
            for &player in self.log.roster(team) {
                let rating = self.ratings[player as usize];
                total.mean += rating.mean;
                total.variance += rating.variance;
            }
            beliefs.push(total);
        }
    }

    fn chance(&self, a: Belief, b: Belief) -> f64 {
        0.5 * libm::erfc((b.mean - a.mean) / (SQRT_2 * self.scale(a, b)))
    }

    fn learn(&mut self, match_index: usize, beliefs: &[Belief]) {
        let ranks = ranks(self.log, match_index);
        self.field.set(ranks);
        let duels = (ranks.len() - 1) as f64;
        // Drift comes after the forecast, and before the update.
        self.drifted.clear();
        for (team, belief) in self.log.teams_of(match_index).zip(beliefs) {
            let variance = belief.variance + self.drift * self.log.seats_of(team).len() as f64;
            self.drifted.push(Belief { variance, ..*belief });
        }
        let beliefs = &self.drifted;
        for (own, team) in self.log.teams_of(match_index).enumerate() {
            let deviation = beliefs[own].variance.sqrt();
            let (surprise, information) = self.field.mean(own, |other| {
                let scale = self.scale(beliefs[own], beliefs[other]);
                let expected = logistic((beliefs[own].mean - beliefs[other].mean) / scale);
                let surprise = score(ranks[own], ranks[other]) - expected;
                (surprise / scale, deviation * expected * (1.0 - expected) / scale.powi(3))
            });
            for &player in self.log.roster(team) {
                let rating = &mut self.ratings[player as usize];
                rating.variance += self.drift;
                rating.mean += rating.variance * duels * surprise;
                rating.variance *= (1.0 - rating.variance * duels * information).max(KAPPA);
            }
        }
    }
}
