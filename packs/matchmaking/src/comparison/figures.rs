//! Rates and quantiles of two sides, from their observations.

use super::clusters::{Blocks, Margins, Observation, margins};
use super::findings::Change;
use super::sides::Sides;
use crate::estimate::Estimate;
use crate::match_log::MatchLog;

const MIN_OBSERVATIONS: usize = 30;
/// A quantile's error is judged by how fast values rise within this share either side of it.
const QUANTILE_WINDOW: f64 = 0.05;

/// One observation for each seat that has a value.
pub(super) fn of_seats(
    log: &MatchLog,
    sides: &Sides,
    blocks: Blocks,
    value: impl Fn(usize) -> f32,
) -> [Vec<Observation>; 2] {
    sides.both().map(|side| {
        let mut observations = Vec::new();
        for (match_index, seat) in log.with_matches(&side.seats) {
            if value(seat).is_finite() {
                let block = blocks.of_match(log, match_index);
                let seats = seat as u32..seat as u32 + 1;
                observations.push(Observation { value: value(seat), block, seats });
            }
        }
        observations
    })
}

/// The margins of the two sides' means, and those means.
pub(super) fn of_means(
    log: &MatchLog,
    observations: &[Vec<Observation>; 2],
) -> ([f64; 2], Margins) {
    let means = observations.each_ref().map(|side| {
        side.iter().map(|observation| f64::from(observation.value)).sum::<f64>() / side.len() as f64
    });
    (means, margins(log, observations, |side, value| f64::from(value) - means[side]))
}

/// The share of observations that are 1.
pub(super) fn rate(log: &MatchLog, observations: &[Vec<Observation>; 2]) -> Option<Change> {
    if observations.iter().any(|side| side.len() < MIN_OBSERVATIONS) {
        return None;
    }
    let (rates, margins) = of_means(log, observations);
    // Rare events leave the clusters nothing to go on, so no interval is narrower than Wilson's.
    let wilson = |side: usize| {
        let count = observations[side].len() as f64;
        Estimate::share(rates[side] * count, count)
    };
    let a = wilson(0)?;
    let b = wilson(1)?;
    let sides = [a.at_least(margins.sides[0]), b.at_least(margins.sides[1])];
    Some(Change::new(sides, b.minus(a).at_least(margins.difference), 1.0))
}

/// The value that `share` of the observations do not exceed.
pub(super) fn quantile(
    log: &MatchLog,
    observations: &[Vec<Observation>; 2],
    share: f64,
) -> Option<Change> {
    if observations.iter().any(|side| side.len() < MIN_OBSERVATIONS) {
        return None;
    }
    let quantiles = observations.each_ref().map(|side| Quantile::of(side, share));
    let error = |side: usize, value: f32| {
        let quantile = &quantiles[side];
        (quantile.share_within - f64::from(f64::from(value) <= quantile.value)) * quantile.steepness
    };
    let margins = margins(log, observations, error);
    let [a, b] = &quantiles;
    let around = |value, margin: f64| Estimate::normal(value, 0.0).at_least(margin);
    let sides = [around(a.value, margins.sides[0]), around(b.value, margins.sides[1])];
    let difference = around(b.value - a.value, margins.difference.max(a.step).max(b.step));
    Some(Change::new(sides, difference, f64::MAX))
}

struct Quantile {
    value: f64,
    /// The share of values that do not exceed it, which ties make larger than the share asked for.
    share_within: f64,
    /// How fast the value rises with the share.
    steepness: f64,
    /// The distance to the next value. Rounded values jump by this much by chance alone.
    step: f64,
}

impl Quantile {
    fn of(observations: &[Observation], share: f64) -> Self {
        let mut values: Vec<f32> =
            observations.iter().map(|observation| observation.value).collect();
        values.sort_unstable_by(f32::total_cmp);
        let count = values.len();
        let at = |share: f64| values[((share * count as f64).ceil() as usize).clamp(1, count) - 1];
        let value = at(share);
        let within = values.partition_point(|&other| other <= value);
        let high = at(share + QUANTILE_WINDOW);
        let rise = high - at(share - QUANTILE_WINDOW);
        let next = values.get(within).map_or(value, |&next| next.min(high));
        Self {
            value: value.into(),
            share_within: within as f64 / count as f64,
            steepness: f64::from(rise) / (2.0 * QUANTILE_WINDOW),
            step: (next - value).into(),
        }
    }
}
