//! Elo. A team is rated by its mean, and every member moves by the same amount.

use super::replay::{Belief, ELO_PER_LOGIT, Field, Prefix, Rater, logistic, ranks, score};
use super::settings::{Knob, Setting, Settings};
use crate::match_log::MatchLog;

pub(super) const DEFAULT_K_FACTOR: f64 = 32.0;
pub(super) const KNOBS: [Knob; 1] = [Knob::positive(Setting::KFactor, DEFAULT_K_FACTOR, 1.5)];

pub(super) struct Elo<'a> {
    log: &'a MatchLog,
    step: f64,
    ratings: Vec<f64>,
    field: Field,
}

impl<'a> Elo<'a> {
    pub(super) fn new(prefix: Prefix<'a>, settings: &Settings) -> Self {
        let step = settings[Setting::KFactor] / ELO_PER_LOGIT;
        Self { log: prefix.log, step, ratings: vec![0.0; prefix.players], field: Field::default() }
    }
}

impl Rater for Elo<'_> {
    fn assess(&mut self, match_index: usize, beliefs: &mut Vec<Belief>) {
        for team in self.log.teams_of(match_index) {
            let roster = self.log.roster(team);
            let total: f64 = roster.iter().map(|&player| self.ratings[player as usize]).sum();
            beliefs.push(Belief { mean: total / roster.len() as f64, variance: 0.0 });
        }
    }

    fn chance(&self, a: Belief, b: Belief) -> f64 {
        logistic(a.mean - b.mean)
    }

    fn learn(&mut self, match_index: usize, beliefs: &[Belief]) {
        let ranks = ranks(self.log, match_index);
        self.field.set(ranks);
        for (own, team) in self.log.teams_of(match_index).enumerate() {
            let (scored, expected) = self.field.mean(own, |other| {
                (score(ranks[own], ranks[other]), self.chance(beliefs[own], beliefs[other]))
            });
            let change = self.step * self.field.duels() * (scored - expected);
            for &player in self.log.roster(team) {
                self.ratings[player as usize] += change;
            }
        }
    }
}
