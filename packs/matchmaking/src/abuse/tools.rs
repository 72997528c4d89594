//! The `smurf_detection` tool: a rule of thumb for one account's summary, fitted to no data.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::queue::tools::{InputError, not_negative};

/// Signals from few games are discounted: they count half at this many.
const HALF_TRUST_GAMES: f64 = 8.0;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SmurfInput {
    pub account_age_days: f64,
    pub games_played: u64,
    /// From 0 to 1.
    pub win_rate: Option<f64>,
    /// Kills for each death.
    #[serde(alias = "kd", alias = "kill_death_ratio")]
    pub kd_ratio: Option<f64>,
    /// Elo points gained for each game.
    #[serde(alias = "velocity", alias = "mmr_velocity")]
    pub rating_velocity: Option<f64>,
}

/// Scores run from 0 to 1. A signal whose input is missing is null, and is left out of the risk.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct SmurfRisk {
    /// A score for ordering accounts, not a probability.
    pub risk: f64,
    pub level: RiskLevel,
    pub newness: f64,
    pub win_rate_signal: Option<f64>,
    pub kd_signal: Option<f64>,
    pub velocity_signal: Option<f64>,
    /// Always true: this is a rule of thumb, not a measurement.
    pub heuristic: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RiskLevel {
    Low,
    Medium,
    High,
}

pub(crate) fn smurf_detection(input: &SmurfInput) -> Result<SmurfRisk, InputError> {
    let age = not_negative("account_age_days", input.account_age_days)?;
    let win_rate = input.win_rate.map(|rate| {
        InputError::unless((0.0..=1.0).contains(&rate), "win_rate", rate, "between 0 and 1")
    });
    let kd_ratio = input.kd_ratio.map(|ratio| not_negative("kd_ratio", ratio));
    let velocity = input
        .rating_velocity
        .map(|gain| InputError::unless(gain.is_finite(), "rating_velocity", gain, "finite"));

    let games = input.games_played as f64;
    let newness = ramp(age, 180.0, 14.0).max(ramp(games, 150.0, 30.0) / 2.0);
    let signals = [
        win_rate.transpose()?.map(|rate| ramp(rate, 0.55, 0.8)),
        kd_ratio.transpose()?.map(|ratio| ramp(ratio, 1.2, 3.0)),
        velocity.transpose()?.map(|gain| ramp(gain, 2.0, 10.0)),
    ];
    let given = signals.iter().flatten();
    let dominance = given.clone().sum::<f64>() / given.count().max(1) as f64;
    // Being new is never suspicious by itself.
    let risk = newness * (0.1 + 0.9 * dominance * games / (games + HALF_TRUST_GAMES));
    let level = match risk {
        ..0.3 => RiskLevel::Low,
        ..0.6 => RiskLevel::Medium,
        _ => RiskLevel::High,
    };
    let [win_rate_signal, kd_signal, velocity_signal] = signals;
    Ok(SmurfRisk {
        risk,
        level,
        newness,
        win_rate_signal,
        kd_signal,
        velocity_signal,
        heuristic: true,
    })
}

/// 0 at `none`, 1 at `full`, and a straight line between.
fn ramp(value: f64, none: f64, full: f64) -> f64 {
    ((value - none) / (full - none)).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DOMINANT: SmurfInput = SmurfInput {
        account_age_days: 3.0,
        games_played: 32,
        win_rate: Some(0.9),
        kd_ratio: Some(4.0),
        rating_velocity: None,
    };

    #[test]
    fn only_a_new_and_dominant_account_is_high_risk() {
        let level = |input: SmurfInput| smurf_detection(&input).unwrap().level;
        assert!((smurf_detection(&DOMINANT).unwrap().risk - 0.82).abs() < 1e-12);
        assert_eq!(level(DOMINANT), RiskLevel::High);
        assert_eq!(
            level(SmurfInput { account_age_days: 900.0, games_played: 2000, ..DOMINANT }),
            RiskLevel::Low
        );
        assert_eq!(
            level(SmurfInput { win_rate: Some(0.5), kd_ratio: None, ..DOMINANT }),
            RiskLevel::Low
        );
        assert_eq!(level(SmurfInput { games_played: 1, ..DOMINANT }), RiskLevel::Low);
    }

    #[test]
    fn a_percentage_is_refused() {
        let error = smurf_detection(&SmurfInput { win_rate: Some(85.0), ..DOMINANT }).unwrap_err();
        assert_eq!(error.to_string(), "win_rate is 85, but must be between 0 and 1");
    }
}
