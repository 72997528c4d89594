//! A measured figure with its interval.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The standard normal quantile of a 95% interval.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// A figure and its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn normal(value: f64, standard_error: f64) -> Self {
        Self { value, low: value - Z_95 * standard_error, high: value + Z_95 * standard_error }
    }

    /// A share of `total`, with Wilson's interval. `None` when `total` is zero.
    pub fn share(count: f64, total: f64) -> Option<Self> {
        if total <= 0.0 {
            return None;
        }
        let value = count / total;
        let prior = Z_95 * Z_95 / total;
        let centre = (value + prior / 2.0) / (1.0 + prior);
        let half = (prior * (value * (1.0 - value) + prior / 4.0)).sqrt() / (1.0 + prior);
        Some(Self {
            value,
            low: (centre - half).clamp(0.0, value),
            high: (centre + half).clamp(value, 1.0),
        })
    }

    pub fn contains(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_interval_of_20_in_100() {
        let share = Estimate::share(20.0, 100.0).unwrap();
        assert!(
            (share.low - 0.1334).abs() < 1e-4 && (share.high - 0.2888).abs() < 1e-4,
            "{share:?}"
        );
        assert_eq!(Estimate::share(0.0, 0.0), None);
    }
}
