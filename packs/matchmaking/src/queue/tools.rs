//! The `match_quality` and `queue_widening` tools: rules of thumb for one match or ticket, fitted to no data.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A tool's input that is outside its range.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{field} is {value}, but must be {expected}")]
pub(crate) struct InputError {
    pub field: &'static str,
    pub value: f64,
    pub expected: &'static str,
}

impl InputError {
    pub(crate) fn unless(
        holds: bool,
        field: &'static str,
        value: f64,
        expected: &'static str,
    ) -> Result<f64, Self> {
        if holds { Ok(value) } else { Err(Self { field, value, expected }) }
    }
}

pub(crate) fn not_negative(field: &'static str, value: f64) -> Result<f64, InputError> {
    InputError::unless((0.0..=1e12).contains(&value), field, value, "between 0 and 1e12")
}

/// Up to the first latency a match scores 1; from the second it scores 0.
const LATENCY_RANGE_MS: (f64, f64) = (30.0, 200.0);
/// Each second of waiting adds this share of the base band.
const WIDENING_PER_SECOND: f64 = 1.0 / 30.0;
/// A queue of fewer players widens faster: twice as fast when it is empty.
const THIN_QUEUE: f64 = 20.0;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct MatchQualityInput {
    /// The gap between the sides, in Elo points.
    pub skill_spread: f64,
    pub latency_ms: f64,
    /// How many more premade players one side has than the other. Default 0.
    pub premade_imbalance: Option<f64>,
    pub weights: Option<QualityWeights>,
}

/// Only their proportions matter.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct QualityWeights {
    pub skill: f64,
    pub latency: f64,
    pub premade: f64,
}

impl Default for QualityWeights {
    fn default() -> Self {
        Self { skill: 0.5, latency: 0.3, premade: 0.2 }
    }
}

/// Scores run from 0 (worst) to 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct MatchQuality {
    pub quality: f64,
    pub skill_score: f64,
    pub latency_score: f64,
    pub premade_score: f64,
    pub favourite_win_probability: f64,
    /// Always true: this is a rule of thumb, not a measurement.
    pub heuristic: bool,
}

pub(crate) fn match_quality(input: &MatchQualityInput) -> Result<MatchQuality, InputError> {
    let gap = not_negative("skill_spread", input.skill_spread)?;
    let latency = not_negative("latency_ms", input.latency_ms)?;
    let imbalance = not_negative("premade_imbalance", input.premade_imbalance.unwrap_or(0.0))?;
    let weights = input.weights.unwrap_or_default();
    let total = not_negative("weights.skill", weights.skill)?
        + not_negative("weights.latency", weights.latency)?
        + not_negative("weights.premade", weights.premade)?;
    InputError::unless(total > 0.0, "the sum of the weights", total, "above 0")?;

    let favourite_win_probability = 1.0 / (1.0 + libm::exp10(-gap / 400.0));
    let skill_score = 2.0 * (1.0 - favourite_win_probability);
    let (good, unplayable) = LATENCY_RANGE_MS;
    let latency_score = ((unplayable - latency) / (unplayable - good)).clamp(0.0, 1.0);
    let premade_score = 1.0 / (1.0 + imbalance);
    let quality = (weights.skill * skill_score
        + weights.latency * latency_score
        + weights.premade * premade_score)
        / total;
    Ok(MatchQuality {
        quality,
        skill_score,
        latency_score,
        premade_score,
        favourite_win_probability,
        heuristic: true,
    })
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct QueueWideningInput {
    pub wait_seconds: f64,
    /// The band of a new ticket, in Elo points. Default 100, or `max_band` if that is less.
    pub base_band: Option<f64>,
    /// Default 500, or `base_band` if that is more.
    pub max_band: Option<f64>,
    /// Players waiting.
    pub queue_size: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct QueueWidening {
    pub band: f64,
    /// The wait at which the band reaches its maximum.
    pub seconds_to_max_band: f64,
    /// Whether to offer a seat in a running match, since widening has nothing more to give.
    pub backfill: bool,
    /// Always true: this is a rule of thumb, not a measurement.
    pub heuristic: bool,
}

pub(crate) fn queue_widening(input: &QueueWideningInput) -> Result<QueueWidening, InputError> {
    let wait = not_negative("wait_seconds", input.wait_seconds)?;
    let max_band = not_negative(
        "max_band",
        input.max_band.unwrap_or(input.base_band.unwrap_or(0.0).max(500.0)),
    )?;
    let base_band = input.base_band.unwrap_or(max_band.min(100.0));
    InputError::unless(
        (1e-6..=max_band).contains(&base_band),
        "base_band",
        base_band,
        "above 0 and at most max_band",
    )?;

    let thinness = input.queue_size.map_or(0.0, |size| (1.0 - size as f64 / THIN_QUEUE).max(0.0));
    let points_per_second = base_band * WIDENING_PER_SECOND * (1.0 + thinness);
    let seconds_to_max_band = (max_band - base_band) / points_per_second;
    let band = (base_band + points_per_second * wait).min(max_band);
    Ok(QueueWidening {
        band,
        seconds_to_max_band,
        backfill: wait >= seconds_to_max_band,
        heuristic: true,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const EVEN: MatchQualityInput = MatchQualityInput {
        skill_spread: 0.0,
        latency_ms: 20.0,
        premade_imbalance: None,
        weights: None,
    };
    const FRESH: QueueWideningInput =
        QueueWideningInput { wait_seconds: 0.0, base_band: None, max_band: None, queue_size: None };

    #[test]
    fn quality_is_the_weighted_mean_of_its_three_scores() {
        assert_eq!(match_quality(&EVEN).unwrap().quality, 1.0);
        let poor = MatchQualityInput {
            skill_spread: 400.0,
            latency_ms: 115.0,
            premade_imbalance: Some(3.0),
            ..EVEN
        };
        assert!(
            (match_quality(&poor).unwrap().quality - (0.5 * 2.0 / 11.0 + 0.3 * 0.5 + 0.2 * 0.25))
                .abs()
                < 1e-12
        );
    }

    #[test]
    fn the_band_widens_to_its_maximum_and_faster_in_a_thin_queue() {
        let at = |wait_seconds, queue_size| {
            let widening =
                queue_widening(&QueueWideningInput { wait_seconds, queue_size, ..FRESH }).unwrap();
            (widening.band.round(), widening.backfill)
        };
        assert_eq!(
            [at(0.0, None), at(30.0, None), at(30.0, Some(0))],
            [(100.0, false), (200.0, false), (300.0, false)]
        );
        assert_eq!(at(1e9, None), (500.0, true));
    }

    #[test]
    fn bad_inputs_are_named() {
        assert_eq!(
            match_quality(&MatchQualityInput { latency_ms: -1.0, ..EVEN }).unwrap_err().field,
            "latency_ms"
        );
        let weights = Some(QualityWeights { skill: 0.0, latency: 0.0, premade: 0.0 });
        assert!(match_quality(&MatchQualityInput { weights, ..EVEN }).is_err());
        let crossed = QueueWideningInput { base_band: Some(300.0), max_band: Some(200.0), ..FRESH };
        assert_eq!(queue_widening(&crossed).unwrap_err().field, "base_band");
    }
}
