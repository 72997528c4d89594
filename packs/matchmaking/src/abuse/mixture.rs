//! Learns the new accounts' skills as two groups: honest newcomers, and perhaps smurfs far above them.
//!
//! A seeded Metropolis sampler draws both groups' shapes from their posterior, so an account's probability
//! allows for not knowing them, and for there being no smurfs at all.

use questline_core::monitor::{Cancelled, Monitor};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use super::performance::{Curve, grid_skill};
use crate::rating::replay::logistic;

const WARM_UP_SWEEPS: usize = 150;
const DRAWS: usize = 80;
const SWEEPS_PER_DRAW: usize = 5;

/// Smurfs centre at least this far above honest newcomers, in points and in those newcomers' spreads.
const MIN_GAP: f64 = 200.0;
const MIN_GAP_SPREADS: f64 = 2.5;
const MAX_EXTRA_GAP: f64 = 700.0;
/// The prior mean of `skew`. It takes many accounts to show that a long upper tail is honest.
const USUAL_SKEW: f64 = 0.03;

/// One possible population. Skills are counted from the established players' mean.
#[derive(Debug, Clone, Copy)]
pub(super) struct Shape {
    pub median: f64,
    pub spread: f64,
    /// Zero is a normal curve; more stretches the upper tail, as a shifted log-normal.
    skew: f64,
    smurf_logit: f64,
    /// The smurfs' mean skill.
    smurf_skill: f64,
    smurf_spread: f64,
}

/// A parameter, its largest useful step, and the groups whose curves it moves.
type Move = (fn(&mut Shape) -> &mut f64, f64, Group);

#[derive(Clone, Copy, PartialEq)]
enum Group {
    Honest,
    Smurf,
    Neither,
}

const MOVES: [Move; 7] = [
    (|shape| &mut shape.median, 80.0, Group::Honest),
    (|shape| &mut shape.spread, 80.0, Group::Honest),
    (|shape| &mut shape.skew, 0.15, Group::Honest),
    (|shape| &mut shape.smurf_logit, 4.0, Group::Neither),
    (|shape| &mut shape.smurf_skill, 400.0, Group::Smurf),
    (|shape| &mut shape.smurf_spread, 150.0, Group::Smurf),
    (|shape| &mut shape.smurf_logit, 4.0, Group::Neither),
];

impl Shape {
    pub(super) fn smurf_share(&self) -> f64 {
        logistic(self.smurf_logit)
    }

    fn min_smurf_skill(&self) -> f64 {
        self.median + MIN_GAP.max(MIN_GAP_SPREADS * self.spread)
    }

    /// `None` where the prior rules the shape out.
    fn log_prior(&self, highest_median: f64) -> Option<f64> {
        let allowed = self.median <= highest_median
            && (25.0..=800.0).contains(&self.spread)
            && (0.0..=0.6).contains(&self.skew)
            && (0.0..=MAX_EXTRA_GAP).contains(&(self.smurf_skill - self.min_smurf_skill()))
            && (25.0..=200.0).contains(&self.smurf_spread);
        let normal =
            |value: f64, mean: f64, deviation: f64| -0.5 * ((value - mean) / deviation).powi(2);
        allowed.then(|| {
            normal(self.median, 0.0, 250.0) + normal(libm::log(self.spread / 180.0), 0.0, 0.6)
                - libm::log(self.spread)
                - self.skew / USUAL_SKEW
                + normal(self.smurf_logit, -5.5, 2.5)
        })
    }

    fn curve(&self, group: Group) -> Curve {
        match group {
            Group::Smurf => density(self.smurf_skill, self.smurf_spread, 0.0),
            _ => density(self.median, self.spread, self.skew),
        }
    }
}

/// A log-normal curve on the grid, which sums to 1.
pub(super) fn density(median: f64, spread: f64, skew: f64) -> Curve {
    let heights: Curve = std::array::from_fn(|point| {
        let distance = (grid_skill(point) - median) / spread;
        let stretch = (1.0 + skew * distance).max(1e-3);
        let score = if skew > 1e-6 { libm::log(stretch) / skew } else { distance };
        libm::exp((-0.5 * score * score - libm::log(stretch)).max(-35.0)) as f32
    });
    let total: f32 = heights.iter().sum();
    heights.map(|height| height / total)
}

/// Sums in eight fixed lanes, so that it vectorises and still gives the same bits everywhere.
fn overlap(likelihood: &Curve, density: &Curve) -> f64 {
    let mut lanes = [0.0_f32; 8];
    for (left, right) in likelihood.as_chunks::<8>().0.iter().zip(density.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += left[lane] * right[lane];
        }
    }
    f64::from(lanes.iter().sum::<f32>())
}

pub(super) struct Mixture {
    pub shapes: Vec<Shape>,
    /// The honest and the smurf curve of each shape.
    curves: Vec<[Curve; 2]>,
}

impl Mixture {
    /// `highest_median` keeps a cohort of nothing but smurfs from passing as honest.
    pub(super) fn fit(
        accounts: &[Curve],
        highest_median: f64,
        monitor: &dyn Monitor,
    ) -> Result<Self, Cancelled> {
        let mut chain = Chain::new(accounts, highest_median);
        let mut shapes = Vec::new();
        for sweep in 0..WARM_UP_SWEEPS + DRAWS * SWEEPS_PER_DRAW {
            monitor.check()?;
            MOVES.into_iter().for_each(|step| chain.propose(step));
            if sweep >= WARM_UP_SWEEPS && sweep % SWEEPS_PER_DRAW == 0 {
                shapes.push(chain.shape);
            }
        }
        let curves = shapes
            .iter()
            .map(|shape| [shape.curve(Group::Honest), shape.curve(Group::Smurf)])
            .collect();
        Ok(Self { shapes, curves })
    }

    pub(super) fn smurf_probability(&self, likelihood: &Curve) -> f64 {
        let chances = self.shapes.iter().zip(&self.curves).map(|(shape, [honest, smurf])| {
            let share = shape.smurf_share();
            let as_smurf = share * overlap(likelihood, smurf);
            as_smurf / (as_smurf + (1.0 - share) * overlap(likelihood, honest))
        });
        chances.sum::<f64>() / self.shapes.len() as f64
    }
}

struct Chain<'a> {
    accounts: &'a [Curve],
    highest_median: f64,
    shape: Shape,
    /// By account: the likelihood of its results in each group.
    as_honest: Vec<f64>,
    as_smurf: Vec<f64>,
    log_posterior: f64,
    rng: ChaCha8Rng,
}

impl<'a> Chain<'a> {
    fn new(accounts: &'a [Curve], highest_median: f64) -> Self {
        // It starts with some smurfs: a chain drops a needless group more easily than it finds a missing one.
        let shape = Shape {
            median: 0.0,
            spread: 150.0,
            skew: 0.0,
            smurf_logit: -3.0,
            smurf_skill: 500.0,
            smurf_spread: 100.0,
        };
        let [as_honest, as_smurf] =
            [Group::Honest, Group::Smurf].map(|group| overlaps(accounts, &shape.curve(group)));
        let log_posterior = shape.log_prior(highest_median).unwrap_or(f64::MIN)
            + log_likelihood(&shape, &as_honest, &as_smurf);
        Self {
            accounts,
            highest_median,
            shape,
            as_honest,
            as_smurf,
            log_posterior,
            rng: ChaCha8Rng::seed_from_u64(0),
        }
    }

    fn propose(&mut self, (parameter, largest_step, group): Move) {
        let mut shape = self.shape;
        // Steps of many sizes suit both a vague posterior and a sharp one, with no tuning.
        let step = largest_step * libm::exp(-3.0 * self.rng.random::<f64>());
        *parameter(&mut shape) += step * self.rng.sample::<f64, _>(StandardNormal);
        let Some(log_prior) = shape.log_prior(self.highest_median) else { return };
        let moved = if group == Group::Neither {
            Vec::new()
        } else {
            overlaps(self.accounts, &shape.curve(group))
        };
        let as_honest = if group == Group::Honest { &moved } else { &self.as_honest };
        let as_smurf = if group == Group::Smurf { &moved } else { &self.as_smurf };
        let log_posterior = log_prior + log_likelihood(&shape, as_honest, as_smurf);
        if libm::log(self.rng.random()) < log_posterior - self.log_posterior {
            self.shape = shape;
            self.log_posterior = log_posterior;
            match group {
                Group::Honest => self.as_honest = moved,
                Group::Smurf => self.as_smurf = moved,
                Group::Neither => {}
            }
        }
    }
}

fn overlaps(accounts: &[Curve], density: &Curve) -> Vec<f64> {
    accounts.iter().map(|likelihood| overlap(likelihood, density)).collect()
}

/// One logarithm serves eight accounts. No curve falls to zero, so their product cannot underflow.
fn log_likelihood(shape: &Shape, as_honest: &[f64], as_smurf: &[f64]) -> f64 {
    let share = shape.smurf_share();
    let product = |(honest, smurf): (&[f64], &[f64])| {
        honest
            .iter()
            .zip(smurf)
            .map(|(honest, smurf)| (1.0 - share) * honest + share * smurf)
            .product()
    };
    as_honest.chunks(8).zip(as_smurf.chunks(8)).map(product).map(libm::log).sum()
}
