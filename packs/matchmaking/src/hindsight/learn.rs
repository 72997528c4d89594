//! Finds the parameters under which the log's results are most likely, and how far they could be from those.
//!
//! The likelihood is that of each result given the earlier ones. It is raised by Fisher scoring. The priors have
//! Cauchy's long tails, so that they steady a small log and give way to a large one.

use questline_core::monitor::{Cancelled, Monitor};
use rayon::prelude::*;

use super::matrix::{self, Matrix};
use super::model::{FIRST_WEIGHT, Model};
use super::normal::{Normal, logistic};
use super::sweep::Sweeper;
use crate::estimate::Z_95;

/// The parameters are few, so this many seats from the start of a log are enough to learn them.
const MAX_SEATS: usize = 2_000_000;
/// A large log is first fitted on this many seats, so that fewer long passes are needed.
const WARM_UP_SEATS: usize = 150_000;
const MAX_ROUNDS: usize = 12;
/// A step that promises less than this, in nats, is not worth taking.
const MIN_GAIN: f64 = 0.05;
const MIN_GAIN_A_RESULT: f64 = 5e-6;
/// About 1,700 Elo points, squared.
const MAX_VARIANCE: f64 = 100.0;

pub(super) struct Learnt {
    pub parameters: Vec<f64>,
    /// For each independent doubt, the parameters at the two ends of its 95% interval.
    pub doubts: Vec<[Vec<f64>; 2]>,
}

pub(super) fn learn(model: &Model, monitor: &dyn Monitor) -> Result<Learnt, Cancelled> {
    let log = model.log;
    let priors = model.priors();
    let open = (0..priors.len()).filter(|&index| priors[index].variance > 0.0).collect();
    let mut parameters: Vec<f64> = priors.iter().map(|prior| prior.mean.into()).collect();
    let matches = model.matches_within(WARM_UP_SEATS);
    let mut search = Search { model, priors, open, matches, monitor };
    if 3 * matches < log.match_count() {
        parameters = search.climb(parameters)?.0.parameters;
    }
    search.matches = model.matches_within(MAX_SEATS);
    let (best, information) = search.climb(parameters)?;
    let doubts = search.doubts(&best, &information)?;
    Ok(Learnt { parameters: best.parameters, doubts })
}

struct Search<'a> {
    model: &'a Model<'a>,
    priors: Vec<Normal>,
    /// The parameters that the log can inform. Gradients and matrices hold these only.
    open: Vec<usize>,
    matches: usize,
    monitor: &'a dyn Monitor,
}

/// Parameters that have been tried.
struct Point {
    parameters: Vec<f64>,
    forecasts: Vec<f32>,
    /// The negative log of the posterior density.
    loss: f64,
}

impl Search<'_> {
    /// Returns the best point, and the information matrix near it.
    fn climb(&self, start: Vec<f64>) -> Result<(Point, Matrix), Cancelled> {
        let mut point = self.point(start)?;
        let min_gain = MIN_GAIN.max(MIN_GAIN_A_RESULT * point.forecasts.len() as f64);
        let mut information = Matrix::new();
        for _ in 0..MAX_ROUNDS {
            let slopes = self.slopes(&point)?;
            let start_loss = point.loss;
            // The slopes cost a pass each and change slowly, so they serve for several steps.
            for _ in 0..3 {
                let gradient;
                (gradient, information) = self.equations(&point, &slopes);
                let step = self.step(&point.parameters, &gradient, &information);
                if matrix::dot(&step, &gradient) / 2.0 < min_gain {
                    break;
                }
                let Some(better) = self.improve(&point, &step)? else { break };
                point = better;
            }
            if start_loss - point.loss < 20.0 * min_gain {
                break;
            }
        }
        Ok((point, information))
    }

    fn forecasts(&self, parameters: &[f64]) -> Result<Vec<f32>, Cancelled> {
        Sweeper::new(self.model, parameters, self.matches, self.monitor).forecasts()
    }

    fn point(&self, parameters: Vec<f64>) -> Result<Point, Cancelled> {
        let forecasts = self.forecasts(&parameters)?;
        let mut loss = 0.0;
        for (pair, &log_odds) in self.model.pairs.all.iter().zip(&forecasts) {
            let chance = logistic(if pair.first_won { log_odds } else { -log_odds });
            loss -= f64::from(pair.weight * libm::logf(chance));
        }
        for &index in &self.open {
            let Normal { mean, variance } = self.priors[index];
            let distance = parameters[index] - f64::from(mean);
            loss += libm::log1p(distance * distance / f64::from(2.0 * variance));
        }
        Ok(Point { parameters, forecasts, loss })
    }

    /// By open parameter, then by pair: how fast the forecast moves with the parameter.
    fn slopes(&self, point: &Point) -> Result<Vec<Vec<f32>>, Cancelled> {
        let of_parameter = |&index: &usize| {
            let nudge = 0.005 + 0.01 * point.parameters[index].abs();
            let mut parameters = point.parameters.clone();
            parameters[index] += nudge;
            let mut slopes = self.forecasts(&parameters)?;
            for (slope, before) in slopes.iter_mut().zip(&point.forecasts) {
                *slope = (*slope - before) / nudge as f32;
            }
            Ok(slopes)
        };
        self.open.par_iter().map(of_parameter).collect()
    }

    /// The gradient of the log posterior, and the information matrix.
    fn equations(&self, point: &Point, slopes: &[Vec<f32>]) -> (Vec<f64>, Matrix) {
        let mut surprises = Vec::with_capacity(point.forecasts.len());
        let mut variances = Vec::with_capacity(point.forecasts.len());
        for (pair, &log_odds) in self.model.pairs.all.iter().zip(&point.forecasts) {
            let chance = logistic(log_odds);
            surprises.push(pair.weight * (f32::from(pair.first_won) - chance));
            variances.push(pair.weight * chance * (1.0 - chance));
        }
        let size = self.open.len();
        let mut gradient = Vec::new();
        let mut information = vec![vec![0.0; size]; size];
        for (row, &index) in self.open.iter().enumerate() {
            let prior = self.priors[index];
            let distance = point.parameters[index] - f64::from(prior.mean);
            let precision = 1.0 / (f64::from(prior.variance) + distance * distance / 2.0);
            gradient.push(sum_of_products(&slopes[row], &surprises) - distance * precision);
            let weighted: Vec<f32> =
                slopes[row].iter().zip(&variances).map(|(a, b)| a * b).collect();
            for column in 0..=row {
                information[row][column] = sum_of_products(&weighted, &slopes[column]);
                information[column][row] = information[row][column];
            }
            information[row][row] += precision;
        }
        (gradient, information)
    }

    /// Newton's step, in which a variance that would turn negative goes to zero and stays there.
    fn step(&self, parameters: &[f64], gradient: &[f64], information: &Matrix) -> Vec<f64> {
        const HELD: f64 = 1e15;
        let mut gradient = gradient.to_vec();
        let mut information = information.clone();
        let mut step = matrix::solve(&information, gradient.clone());
        for _ in 0..FIRST_WEIGHT {
            let is_negative = |&(row, &index): &(usize, &usize)| {
                index < FIRST_WEIGHT && parameters[index] + step[row] < -1e-6
            };
            let Some((row, &index)) = self.open.iter().enumerate().find(is_negative) else { break };
            information[row][row] = HELD;
            gradient[row] = -parameters[index] * HELD;
            step = matrix::solve(&information, gradient.clone());
        }
        step
    }

    /// Takes the step, or as much of it as helps.
    fn improve(&self, from: &Point, step: &[f64]) -> Result<Option<Point>, Cancelled> {
        for length in [1.0, 0.5, 0.2] {
            let point = self.point(self.moved(&from.parameters, step, length))?;
            if point.loss < from.loss {
                return Ok(Some(point));
            }
        }
        Ok(None)
    }

    fn moved(&self, parameters: &[f64], step: &[f64], length: f64) -> Vec<f64> {
        let mut parameters = parameters.to_vec();
        for (&index, step) in self.open.iter().zip(step) {
            parameters[index] += length * step;
        }
        for variance in &mut parameters[..FIRST_WEIGHT] {
            *variance = variance.clamp(0.0, MAX_VARIANCE);
        }
        parameters
    }

    /// The columns of the covariance's Cholesky factor are independent doubts. Those about skill are kept.
    fn doubts(&self, best: &Point, information: &Matrix) -> Result<Vec<[Vec<f64>; 2]>, Cancelled> {
        let lower = matrix::cholesky(&matrix::inverse(information));
        let is_about_skill = |&column: &usize| {
            let term = self.open[column].checked_sub(FIRST_WEIGHT);
            term.is_none_or(|term| self.model.terms[term].is_rating)
        };
        let ends = |column: usize| {
            let step: Vec<f64> = lower.iter().map(|row| row[column]).collect();
            let mut length = Z_95;
            if self.open[column] < FIRST_WEIGHT && best.forecasts.len() < WARM_UP_SEATS / 10 {
                length = self.reach(best, &step)?;
            }
            Ok([-Z_95, length].map(|length| self.moved(&best.parameters, &step, length)))
        };
        (0..self.open.len()).into_par_iter().filter(is_about_skill).map(ends).collect()
    }

    /// How many steps it takes to rule a larger variance out. In a small log that is more than the curvature says.
    fn reach(&self, best: &Point, step: &[f64]) -> Result<f64, Cancelled> {
        let ruled_out = Z_95 * Z_95 / 2.0;
        let mut length = Z_95;
        for _ in 0..4 {
            let rise = self.point(self.moved(&best.parameters, step, length))?.loss - best.loss;
            if rise > 0.9 * ruled_out {
                break;
            }
            length *= (ruled_out / rise.max(ruled_out / 4.0)).sqrt();
        }
        Ok(length)
    }
}

fn sum_of_products(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a * b)).sum()
}
