//! Finds the settings under which a system best forecasts the start of a log.

use questline_core::monitor::{Cancelled, Monitor};
use rayon::prelude::*;

use super::newton::NormalEquations;
use super::replay::{Belief, Prefix, Rater, bounded, pair_weight, ranks, score, scored_pairs};
use super::settings::{Knob, Settings};
use crate::match_log::MatchLog;

/// The most work that one trial may take, counted in seats. A team costs as much as several seats.
const TRIAL_BUDGET: usize = 2_000_000;
/// Past this many matches the settings are known well, and a trial takes only half of the training matches.
const AMPLE_MATCHES: usize = 45_000;
const DUEL_TEAM_COST: usize = 4;
const FIELD_TEAM_COST: usize = 24;

const MAX_STEPS: usize = 15;
/// Tuning stops at a step that gains less than this, in nats over the whole trial or for each of its results.
const SMALL_GAIN: f64 = 0.25;
const SMALL_GAIN_A_RESULT: f64 = 3e-5;
/// In a trial of more results than this, a knob's slopes are measured again only once it has moved [`STALE`].
const LARGE_TRIAL: usize = 40_000;
/// In prior standard deviations.
const STALE: f64 = 0.25;
/// The nudge that measures a slope, in prior standard deviations.
const NUDGE: f64 = 0.005;

/// Matches to try settings on, with the results of their decisive pairs.
pub(super) struct Trial<'a> {
    pub prefix: Prefix<'a>,
    /// Each pair's score and weight.
    pub results: Vec<(f32, f32)>,
    pub monitor: &'a dyn Monitor,
}

impl<'a> Trial<'a> {
    pub(super) fn new(prefix: Prefix<'a>, monitor: &'a dyn Monitor) -> Self {
        let mut results = Vec::new();
        for match_index in 0..prefix.matches {
            let ranks = ranks(prefix.log, match_index);
            decisive_pairs(match_index, ranks, |a, b| {
                results.push((score(ranks[a], ranks[b]) as f32, pair_weight(ranks.len()) as f32));
            });
        }
        Self { prefix, results, monitor }
    }

    /// As many of the first `training` matches as are wanted, and as the budget allows.
    pub(super) fn within_budget(
        log: &'a MatchLog,
        training: usize,
        monitor: &'a dyn Monitor,
    ) -> Self {
        let wanted = training.min(AMPLE_MATCHES).max(training / 2);
        let mut cost = 0;
        let affordable = (0..wanted).take_while(|&match_index| {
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

    /// Visits the two teams of each of `results`, by their numbers in the log.
    pub(super) fn for_each_pair(&self, mut visit: impl FnMut(usize, usize)) {
        for match_index in 0..self.prefix.matches {
            let ranks = ranks(self.prefix.log, match_index);
            let first = self.prefix.log.teams_of(match_index).start;
            decisive_pairs(match_index, ranks, |a, b| visit(first + a, first + b));
        }
    }

    /// Replays the trial, and takes one figure from the two teams' strengths before each of `results`.
    pub(super) fn by_pair<R: Rater>(
        &self,
        mut rater: R,
        figure: impl Fn(&R, Belief, Belief) -> f64,
    ) -> Result<Vec<f64>, Cancelled> {
        let mut figures = Vec::with_capacity(self.results.len());
        self.prefix.replay(&mut rater, self.monitor, |match_index, rater, beliefs| {
            let ranks = ranks(self.prefix.log, match_index);
            decisive_pairs(match_index, ranks, |a, b| {
                figures.push(figure(rater, beliefs[a], beliefs[b]))
            });
        })?;
        Ok(figures)
    }

    /// One chance for each of `results`.
    pub(super) fn forecast(&self, rater: impl Rater) -> Result<Vec<f64>, Cancelled> {
        self.by_pair(rater, |rater, a, b| bounded(rater.chance(a, b)))
    }

    /// The total log loss, in nats.
    pub(super) fn loss(&self, chances: &[f64]) -> f64 {
        let losses = chances.iter().zip(&self.results).map(|(&chance, &(score, weight))| {
            -f64::from(weight) * libm::log(if score > 0.5 { chance } else { 1.0 - chance })
        });
        losses.sum()
    }

    /// Moves `knobs` from `start` to their most probable values, by Levenberg-Marquardt steps.
    pub(super) fn tune<R: Rater>(
        &self,
        start: &Settings,
        knobs: &[Knob],
        build: impl Fn(Prefix<'a>, &Settings) -> R + Sync,
    ) -> Result<Tuned, Cancelled> {
        let forecast =
            |position: &[f64]| self.forecast(build(self.prefix, &start.moved_to(knobs, position)));
        let visit = |position: Vec<f64>| {
            let chances = forecast(&position)?;
            Ok(Point { loss: self.loss(&chances), position, chances })
        };
        let small_gain = SMALL_GAIN.max(SMALL_GAIN_A_RESULT * self.results.len() as f64);
        let mut best = visit(start.position(knobs))?;
        let mut slopes =
            vec![Slopes { measured_at: f64::INFINITY, by_pair: Vec::new() }; knobs.len()];
        for _ in 0..MAX_STEPS {
            self.measure_slopes(&mut slopes, &best, forecast)?;
            let equations = self.linearise(&slopes, &best);
            if equations.expected_gain() < small_gain / 2.0 {
                break;
            }
            let before = best.objective();
            for restraint in [0.0, 3.0, 15.0, 100.0, 1e3, 1e4] {
                let candidate = visit(best.after(&equations.step(restraint)))?;
                if candidate.objective() < before {
                    best = candidate;
                    break;
                }
            }
            if before - best.objective() < small_gain {
                break;
            }
        }
        Ok(Tuned { settings: start.moved_to(knobs, &best.position), loss: best.loss })
    }

    /// Each knob measured costs a replay. Most hardly move, and in a large trial they keep their slopes.
    fn measure_slopes(
        &self,
        slopes: &mut [Slopes],
        point: &Point,
        forecast: impl Fn(&[f64]) -> Result<Vec<f64>, Cancelled> + Sync,
    ) -> Result<(), Cancelled> {
        let tolerance = if self.results.len() > LARGE_TRIAL { STALE } else { 0.0 };
        slopes.par_iter_mut().enumerate().try_for_each(|(knob, slopes)| {
            if (point.position[knob] - slopes.measured_at).abs() < tolerance {
                return Ok(());
            }
            let mut nudged = point.position.clone();
            nudged[knob] += NUDGE;
            let mut by_pair = forecast(&nudged)?;
            for (moved, chance) in by_pair.iter_mut().zip(&point.chances) {
                *moved = (*moved - chance) / NUDGE;
            }
            *slopes = Slopes { measured_at: point.position[knob], by_pair };
            Ok(())
        })
    }

    fn linearise(&self, slopes: &[Slopes], point: &Point) -> NormalEquations {
        let mut equations = NormalEquations::with_prior(&point.position);
        let mut by_knob = Vec::new();
        for (pair, (&chance, &(score, weight))) in
            point.chances.iter().zip(&self.results).enumerate()
        {
            by_knob.clear();
            by_knob.extend(slopes.iter().map(|slopes| slopes.by_pair[pair]));
            equations.add(&by_knob, chance, score.into(), weight.into());
        }
        equations
    }
}

/// The scored pairs that did not draw.
fn decisive_pairs(match_index: usize, ranks: &[u32], mut visit: impl FnMut(usize, usize)) {
    scored_pairs(match_index, ranks.len(), |a, b| {
        if ranks[a] != ranks[b] {
            visit(a, b);
        }
    });
}

/// The best settings found, and their total loss in nats.
pub(super) struct Tuned {
    pub settings: Settings,
    pub loss: f64,
}

/// The knobs' positions, and the forecasts there.
struct Point {
    position: Vec<f64>,
    chances: Vec<f64>,
    loss: f64,
}

impl Point {
    /// The loss, plus the prior's penalty for leaving the defaults.
    fn objective(&self) -> f64 {
        self.loss + self.position.iter().map(|distance| distance * distance / 2.0).sum::<f64>()
    }

    /// The position after a step, which is shortened so that no knob moves more than one prior deviation.
    fn after(&self, step: &[f64]) -> Vec<f64> {
        let longest = step.iter().fold(1.0, |longest, part| part.abs().max(longest));
        self.position.iter().zip(step).map(|(at, part)| at + part / longest).collect()
    }
}

/// How each forecast moves with one knob.
#[derive(Clone)]
struct Slopes {
    /// The knob's position then.
    measured_at: f64,
    by_pair: Vec<f64>,
}
