//! Pulls noisy estimates towards zero, as far as the spread of all of them warrants.

use crate::estimate::Estimate;

/// True effects are taken to come from a mix of normal curves with these deviations, in points of win rate.
/// The mix is learnt, so a few large effects among many even ones keep their size.
const DEVIATIONS: [f64; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const ROUNDS: usize = 50;
/// Each curve counts as if this many effects had come from it, so that none is ruled out.
const PRIOR_COUNT: f64 = 0.5;

type Mix = [f64; DEVIATIONS.len()];

/// An estimate before shrinkage, in points of win rate.
#[derive(Debug, Clone, Copy)]
pub(super) struct Raw {
    pub value: f64,
    pub variance: f64,
}

pub(super) fn shrink(estimates: &[Raw]) -> Vec<Estimate> {
    let mut mix = [1.0; DEVIATIONS.len()];
    for _ in 0..ROUNDS {
        let mut counts = [PRIOR_COUNT; DEVIATIONS.len()];
        for raw in estimates {
            for (count, share) in counts.iter_mut().zip(raw.origins(&mix)) {
                *count += share;
            }
        }
        mix = counts;
    }
    estimates.iter().map(|raw| raw.posterior(&mix)).collect()
}

/// Weighted by precision. Where half of the weight lies on each side of a gap, the middle of the gap.
pub(super) fn median(mut sorted: Vec<Raw>) -> f64 {
    sorted.sort_by(|a, b| a.value.total_cmp(&b.value));
    let total: f64 = sorted.iter().map(|raw| 1.0 / raw.variance).sum();
    let quantile = |share: f64| {
        let mut left = share * total;
        let reached = sorted.iter().find(|raw| {
            left -= 1.0 / raw.variance;
            left <= 0.0
        });
        reached.map_or(0.0, |raw| raw.value)
    };
    (quantile(0.45) + quantile(0.55)) / 2.0
}

impl Raw {
    /// The chance that the effect came from each curve.
    fn origins(&self, mix: &Mix) -> Mix {
        let logs: Mix = std::array::from_fn(|curve| {
            let variance = self.variance + DEVIATIONS[curve].powi(2);
            libm::log(mix[curve] / variance.sqrt()) - self.value.powi(2) / (2.0 * variance)
        });
        let peak = logs.into_iter().fold(f64::MIN, f64::max);
        let odds = logs.map(|log| libm::exp(log - peak));
        let total: f64 = odds.iter().sum();
        odds.map(|odds| odds / total)
    }

    fn posterior(&self, mix: &Mix) -> Estimate {
        let mut mean = 0.0;
        let mut square = 0.0;
        for (share, deviation) in self.origins(mix).into_iter().zip(DEVIATIONS) {
            let kept = deviation.powi(2) / (deviation.powi(2) + self.variance);
            mean += share * kept * self.value;
            square += share * ((kept * self.value).powi(2) + kept * self.variance);
        }
        Estimate::normal(mean, (square - mean * mean).max(0.0).sqrt())
    }
}
