//! Finds the settings under which a system best forecasts the start of a log.

use questline_core::monitor::{Cancelled, Monitor};
use rayon::prelude::*;

use super::newton::NormalEquations;
use super::replay::{Prefix, Rater, bounded, pair_weight, ranks, score, scored_pairs};
use super::settings::{Knob, Settings};
use crate::match_log::MatchLog;

/// The most work that one trial may take, counted in seats. A team costs as much as several seats.
const TRIAL_BUDGET: usize = 2_000_000;
const DUEL_TEAM_COST: usize = 4;
const FIELD_TEAM_COST: usize = 24;

const MAX_STEPS: usize = 15;
/// Tuning stops at a step that gains less than this, in nats over the whole trial.
const SMALL_GAIN: f64 = 0.25;
/// The nudge that measures a slope, in prior standard deviations.
const NUDGE: f64 = 0.005;

/// Matches to try settings on, with the results of their decisive pairs.
pub(super) struct Trial<'a> {
    pub prefix: Prefix<'a>,
    /// Each pair's score and weight.
    pub results: Vec<(f32, f32)>,
    monitor: &'a dyn Monitor,
}

impl<'a> Trial<'a> {
    pub(super) fn new(prefix: Prefix<'a>, monitor: &'a dyn Monitor) -> Self {
        let mut results = Vec::new();
        for match_index in 0..prefix.matches {
            let ranks = ranks(prefix.log, match_index);
            scored_pairs(match_index, ranks.len(), |a, b| {
                if ranks[a] != ranks[b] {
                    results
                        .push((score(ranks[a], ranks[b]) as f32, pair_weight(ranks.len()) as f32));
                }
            });
        }
        Self { prefix, results, monitor }
    }

    /// As many of the first `training` matches as the budget allows.
    pub(super) fn within_budget(
        log: &'a MatchLog,
        training: usize,
        monitor: &'a dyn Monitor,
    ) -> Self {
        let mut cost = 0;
        let affordable = (0..training).take_while(|&match_index| {
            let teams = log.teams_of(match_index).len();
            let team_cost = if teams == 2 { DUEL_TEAM_COST } else { FIELD_TEAM_COST };
            cost += log.seats_of_match(match_index).len() + teams * team_cost;
            cost <= TRIAL_BUDGET
        });
        Self::new(Prefix::new(log, affordable.count()), monitor)
    }

    /// The same trial, with each result weighted by its position to this power. The total weight stays about the same.
    ///
    /// At the start of a log every player is unrated, which favours timid settings that a running game does not need.
    pub(super) fn favouring_recent(&self, power: f64) -> Self {
        let count = self.results.len() as f64;
        let results = self.results.iter().enumerate().map(|(index, &(score, weight))| {
            let recency = (1.0 + power) * libm::pow((index as f64 + 0.5) / count, power);
            (score, weight * recency as f32)
        });
        Self { results: results.collect(), ..*self }
    }

    /// One chance for each of `results`.
    pub(super) fn forecast(&self, mut rater: impl Rater) -> Result<Vec<f64>, Cancelled> {
        let mut chances = Vec::with_capacity(self.results.len());
        self.prefix.replay(&mut rater, self.monitor, |match_index, rater, beliefs| {
            let ranks = ranks(self.prefix.log, match_index);
            scored_pairs(match_index, ranks.len(), |a, b| {
                if ranks[a] != ranks[b] {
                    chances.push(bounded(rater.chance(beliefs[a], beliefs[b])));
                }
            });
        })?;
        Ok(chances)
    }

    /// The total log loss, in nats.
    pub(super) fn loss(&self, chances: &[f64]) -> f64 {
        let losses = chances.iter().zip(&self.results).map(|(&chance, &(score, weight))| {
            -f64::from(weight) * libm::log(if score > 0.5 { chance } else { 1.0 - chance })
        });
        losses.sum()
    }

    /// The most probable settings, by Levenberg-Marquardt steps.
    pub(super) fn tune<R: Rater>(
        &self,
        knobs: &[Knob],
        build: impl Fn(Prefix<'a>, &Settings) -> R + Sync,
    ) -> Result<Settings, Cancelled> {
        let forecast =
            |position: &[f64]| self.forecast(build(self.prefix, &Settings::at(knobs, position)));
        let objective = |position: &[f64], chances: &[f64]| {
            self.loss(chances)
                + position.iter().map(|distance| distance * distance / 2.0).sum::<f64>()
        };
        let mut position = vec![0.0; knobs.len()];
        let mut chances = forecast(&position)?;
        let mut best = objective(&position, &chances);
        for _ in 0..MAX_STEPS {
            let equations = self.linearise(&position, &chances, forecast)?;
            let before = best;
            for restraint in [0.0, 3.0, 15.0, 100.0, 1e3, 1e4] {
                let step = equations.step(restraint);
                let longest = step.iter().fold(1.0, |longest, part| part.abs().max(longest));
                let candidate: Vec<f64> =
                    position.iter().zip(&step).map(|(at, part)| at + part / longest).collect();
                let candidate_chances = forecast(&candidate)?;
                let value = objective(&candidate, &candidate_chances);
                if value < best {
                    position = candidate;
                    chances = candidate_chances;
                    best = value;
                    break;
                }
            }
            if before - best < SMALL_GAIN {
                break;
            }
        }
        Ok(Settings::at(knobs, &position))
    }

    fn linearise(
        &self,
        position: &[f64],
        chances: &[f64],
        forecast: impl Fn(&[f64]) -> Result<Vec<f64>, Cancelled> + Sync,
    ) -> Result<NormalEquations, Cancelled> {
        let nudge = |knob: usize| {
            let mut nudged = position.to_vec();
            nudged[knob] += NUDGE;
            forecast(&nudged)
        };
        let nudged: Vec<Vec<f64>> =
            (0..position.len()).into_par_iter().map(nudge).collect::<Result<_, _>>()?;
        let mut equations = NormalEquations::with_prior(position);
        let mut slopes = vec![0.0; position.len()];
        for (pair, (&chance, &(score, weight))) in chances.iter().zip(&self.results).enumerate() {
            for (slope, moved) in slopes.iter_mut().zip(&nudged) {
                *slope = (moved[pair] - chance) / NUDGE;
            }
            equations.add(&slopes, chance, score.into(), weight.into());
        }
        Ok(equations)
    }
}
