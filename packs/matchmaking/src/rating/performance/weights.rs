//! Weighs the columns by how well their ratings foretell results, beyond what results alone foretell.

use questline_core::monitor::Cancelled;
use questline_rating::engine::PerformanceModel;

use super::candidates::{Candidate, Study, normalise};
use super::measure::{Grouped, groups};
use crate::rating::model::{Model, Performances, Shape};
use crate::rating::newton::NormalEquations;
use crate::rating::replay::{ELO_PER_LOGIT, log_odds};
use crate::rating::settings::{Knob, Setting, Settings};
use crate::rating::tuning::Trial;

// The regression's first three parameters. One a candidate follows for teams, and then one for seats.
const RESULTS: usize = 0;
/// All the columns together, each by its link to the result. A short log can learn little more than this one weight.
const TEAM_BLEND: usize = 1;
const SEAT_BLEND: usize = 2;
const FIRST_COLUMN: usize = 3;

/// Prior standard deviations, in log-odds for one standard deviation of a column.
const RESULTS_PRIOR: f64 = 0.5;
const BLEND_PRIOR: f64 = 1.5;
const SCORE_PRIOR: f64 = 0.7;
/// How far single stats stray from the blend is not known, so the weights are averaged over these.
const STAT_PRIORS: [f64; 3] = [0.05, 0.25, 0.8];

/// The share of what lasts in a player's stats that is taken for skill, until tuning knows better.
const FIRST_SKILL_SHARE: f64 = 0.7;

/// A performance model, its performances on the trial, and the settings to tune for each of its two parts.
pub(in crate::rating) struct Learnt {
    pub model: PerformanceModel,
    pub performances: Performances,
    pub terms: Vec<Vec<Knob>>,
}

/// `shape` and `settings` are those of the model of results alone. `None` when no column says anything.
pub(in crate::rating) fn learn(
    trial: &Trial,
    shape: &Shape,
    settings: &Settings,
) -> Result<Option<Learnt>, Cancelled> {
    let prefix = trial.prefix;
    if prefix.log.team_score.is_none() && prefix.log.seats.stats.is_empty() {
        return Ok(None);
    }
    let empty = PerformanceModel { groups: groups(prefix), ..PerformanceModel::default() };
    let grouped = Grouped::new(prefix, &empty);
    let study = Study { trial, grouped, groups: empty.groups, team_size: shape.team_size };
    let candidates = study.candidates()?;
    if candidates.is_empty() {
        return Ok(None);
    }

    let links: Vec<f64> = candidates.iter().map(|candidate| candidate.link_to_result).collect();
    let blend = Weights { team: links.clone(), seat: links }.normalised(&study, &candidates)?.0;
    let chances = trial.forecast(Model::new(prefix, shape, settings))?;
    let regression = Regression { candidates: &candidates, blend, chances };
    let parameters = regression.fit(trial);
    let fitted = regression.weights(&parameters);
    let (weights, performances) = fitted.normalised(&study, &candidates)?;

    let mut terms = Vec::new();
    if !performances.by_team.is_empty() {
        terms.push(knobs_for_teams(
            trial,
            &regression.forecasts(&parameters),
            &performances.by_team,
        ));
    }
    if !performances.by_seat.is_empty() {
        terms.push(knobs_for_seats(length(&fitted.seat) / length(&weights.seat)));
    }
    Ok(Some(Learnt { model: weights.model(&study, &candidates), performances, terms }))
}

fn length(weights: &[f64]) -> f64 {
    weights.iter().map(|weight| weight * weight).sum::<f64>().sqrt()
}

/// By candidate.
struct Weights {
    team: Vec<f64>,
    seat: Vec<f64>,
}

impl Weights {
    fn model(&self, study: &Study, candidates: &[Candidate]) -> PerformanceModel {
        let mut model =
            PerformanceModel { groups: study.groups.clone(), ..PerformanceModel::default() };
        for (index, candidate) in candidates.iter().enumerate() {
            let mut column = candidate.column.clone();
            column.team_weight *= self.team[index];
            column.seat_weight *= self.seat[index];
            if candidate.is_score {
                model.score = Some(column);
            } else {
                model.stats.push(column);
            }
        }
        model
    }

    /// The same weights, scaled so that performances have a standard deviation of 1, and those performances.
    fn normalised(
        &self,
        study: &Study,
        candidates: &[Candidate],
    ) -> Result<(Self, Performances), Cancelled> {
        let mut performances =
            study.grouped.measure(&self.model(study, candidates), study.trial.monitor)?;
        let (team_factor, seat_factor) = normalise(study.trial.prefix, &mut performances);
        let team = self.team.iter().map(|weight| weight * team_factor).collect();
        let seat = self.seat.iter().map(|weight| weight * seat_factor).collect();
        Ok((Self { team, seat }, performances))
    }
}

/// A logistic regression of results on the candidates' gaps, on top of the forecasts from results alone.
struct Regression<'a> {
    candidates: &'a [Candidate],
    blend: Weights,
    /// By decisive pair, from results alone.
    chances: Vec<f64>,
}

impl Regression<'_> {
    /// The value for each parameter, in one decisive pair.
    fn row(&self, pair: usize) -> Vec<f64> {
        let count = self.candidates.len();
        let mut row = vec![0.0; FIRST_COLUMN + 2 * count];
        row[RESULTS] = log_odds(self.chances[pair]);
        for (index, candidate) in self.candidates.iter().enumerate() {
            let team_gap = candidate.team_gaps.get(pair).copied().unwrap_or(0.0);
            let seat_gap = candidate.seat_gaps.get(pair).copied().unwrap_or(0.0);
            row[TEAM_BLEND] += self.blend.team[index] * team_gap;
            row[SEAT_BLEND] += self.blend.seat[index] * seat_gap;
            row[FIRST_COLUMN + index] = team_gap;
            row[FIRST_COLUMN + count + index] = seat_gap;
        }
        row
    }

    /// One Newton step under each pair of priors, averaged by the evidence for them.
    fn fit(&self, trial: &Trial) -> Vec<f64> {
        let count = self.candidates.len();
        let mut equations = NormalEquations::without_prior(FIRST_COLUMN + 2 * count);
        for (pair, (&chance, &(score, weight))) in
            self.chances.iter().zip(&trial.results).enumerate()
        {
            let mut slopes = self.row(pair);
            slopes.iter_mut().for_each(|slope| *slope *= chance * (1.0 - chance));
            equations.add(&slopes, chance, score.into(), weight.into());
        }
        let mut fits = Vec::new();
        for team_prior in STAT_PRIORS {
            for seat_prior in STAT_PRIORS {
                let prior = |candidate: &Candidate| {
                    if candidate.is_score { SCORE_PRIOR } else { team_prior }
                };
                let mut deviations = vec![RESULTS_PRIOR, BLEND_PRIOR, BLEND_PRIOR];
                deviations.extend(self.candidates.iter().map(prior));
                deviations.extend(vec![seat_prior; count]);
                fits.push(equations.fit_under(&deviations));
            }
        }
        let best = fits.iter().map(|(_, log_evidence)| *log_evidence).fold(f64::MIN, f64::max);
        let shares: Vec<f64> =
            fits.iter().map(|(_, log_evidence)| libm::exp(log_evidence - best)).collect();
        let total: f64 = shares.iter().sum();
        let average = |index: usize| {
            fits.iter().zip(&shares).map(|((fit, _), share)| fit[index] * share / total).sum()
        };
        (0..FIRST_COLUMN + 2 * count).map(average).collect()
    }

    fn weights(&self, parameters: &[f64]) -> Weights {
        let (team, seat) = parameters[FIRST_COLUMN..].split_at(self.candidates.len());
        let with_blend = |own: &[f64], blend: &[f64], amount: f64| {
            own.iter().zip(blend).map(|(own, blend)| own + amount * blend).collect()
        };
        Weights {
            team: with_blend(team, &self.blend.team, parameters[TEAM_BLEND]),
            seat: with_blend(seat, &self.blend.seat, parameters[SEAT_BLEND]),
        }
    }

    /// The log-odds of each decisive pair.
    fn forecasts(&self, parameters: &[f64]) -> Vec<f64> {
        let forecast = |pair: usize| {
            let row = self.row(pair);
            row[RESULTS]
                + row.iter().zip(parameters).map(|(value, weight)| value * weight).sum::<f64>()
        };
        (0..self.chances.len()).map(forecast).collect()
    }
}

/// Centres the priors by least squares: how the gap in performance follows the forecast, and the result.
fn knobs_for_teams(trial: &Trial, forecasts: &[f64], by_team: &[f32]) -> Vec<Knob> {
    let mut equations = NormalEquations::with_prior(&[0.0, 0.0]);
    let mut pair = 0;
    trial.for_each_pair(|a, b| {
        let gap = f64::from(by_team[a] - by_team[b]);
        let sign = 2.0 * f64::from(trial.results[pair].0) - 1.0;
        if gap.is_finite() {
            equations.add_measurement(&[forecasts[pair], sign], gap, 1.0);
        }
        pair += 1;
    });
    let slopes = equations.step(0.0);
    let scale = ELO_PER_LOGIT / slopes[0].max(0.15);
    vec![
        Knob::positive(Setting::TeamPerformanceScale, scale, 0.5),
        Knob::positive(Setting::TeamPerformanceNoise, 1.0, 0.3),
        Knob::positive(Setting::ResultCredit, (-slopes[1] * scale / 2.0).max(2.0), 0.5),
    ]
}

/// `weight` is the log-odds that the regression gave one unit of lasting performance.
fn knobs_for_seats(weight: f64) -> Vec<Knob> {
    let scale = ELO_PER_LOGIT * (weight / FIRST_SKILL_SHARE).max(1.0);
    vec![
        Knob::positive(Setting::SeatPerformanceScale, scale, 0.7),
        Knob::positive(Setting::SeatPerformanceNoise, 1.0, 0.2),
        Knob::positive(Setting::StyleSpread, (1.0 - FIRST_SKILL_SHARE) * scale, 0.8),
    ]
}
