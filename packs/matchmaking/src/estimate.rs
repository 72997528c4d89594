//! A measured figure with its interval.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The standard normal quantile of a 95% interval.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// Student's quantile of a 95% interval.
pub(crate) fn students_95(degrees_of_freedom: f64) -> f64 {
    StudentsT::new(0.0, 1.0, degrees_of_freedom).map_or(Z_95, |curve| curve.inverse_cdf(0.975))
}

/// A figure and its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// A figure whose error is normal.
    pub(crate) fn normal(value: f64, standard_error: f64) -> Self {
        let margin = Z_95 * standard_error;
        Self { value, low: value - margin, high: value + margin }
    }

    /// A share of `total`, with Wilson's interval. `None` when `total` is zero, or is not finite.
    pub(crate) fn share(count: f64, total: f64) -> Option<Self> {
        if total <= 0.0 || !total.is_finite() {
            return None;
        }
        let value = (count / total).clamp(0.0, 1.0);
        let prior = Z_95 * Z_95 / total;
        let centre = (value + prior / 2.0) / (1.0 + prior);
        let half = (prior * (value * (1.0 - value) + prior / 4.0)).sqrt() / (1.0 + prior);
        Some(Self {
            value,
            low: (centre - half).clamp(0.0, value),
            high: (centre + half).clamp(value, 1.0),
        })
    }

    pub(crate) fn contains(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Applies a function that never decreases.
    pub(crate) fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self { value: rising(self.value), low: rising(self.low), high: rising(self.high) }
    }

    /// Cuts the interval to the values that the figure can take.
    pub(crate) fn within(self, least: f64, most: f64) -> Self {
        self.map(|value| value.clamp(least, most))
    }

    /// Widens the interval to reach at least `margin` either side.
    pub(crate) fn at_least(self, margin: f64) -> Self {
        Self {
            low: self.low.min(self.value - margin),
            high: self.high.max(self.value + margin),
            ..self
        }
    }

    /// The difference of two independent figures, with Newcombe's interval.
    pub(crate) fn minus(self, other: Self) -> Self {
        let value = self.value - other.value;
        Self {
            value,
            low: value - libm::hypot(self.value - self.low, other.high - other.value),
            high: value + libm::hypot(self.high - self.value, other.value - other.low),
        }
    }
}

/// A running mean and variance, by Welford's method.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Mean {
    count: usize,
    mean: f64,
    /// The sum of squared distances from the mean.
    squares: f64,
}

impl Mean {
    pub(crate) fn add(&mut self, value: f64) {
        self.count += 1;
        let surprise = value - self.mean;
        self.mean += surprise / self.count as f64;
        self.squares += surprise * (value - self.mean);
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    pub(crate) fn value(&self) -> Option<f64> {
        (self.count > 0).then_some(self.mean)
    }

    /// The sample's standard deviation. `None` with fewer than two values.
    pub(crate) fn deviation(&self) -> Option<f64> {
        (self.count > 1).then(|| (self.squares / (self.count - 1) as f64).sqrt())
    }

    /// The mean with Student's interval. `None` with fewer than two values.
    pub(crate) fn estimate(&self) -> Option<Estimate> {
        let standard_error = self.deviation()? / (self.count as f64).sqrt();
        let quantile = match self.count {
            ..1000 => students_95((self.count - 1) as f64),
            _ => Z_95,
        };
        Some(Estimate::normal(self.mean, standard_error * quantile / Z_95))
    }
}

impl FromIterator<f64> for Mean {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut mean = Self::default();
        for value in values {
            mean.add(value);
        }
        mean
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
        assert_eq!(Estimate::share(f64::NAN, f64::INFINITY), None);
    }

    #[test]
    fn a_mean_of_few_values_has_students_interval() {
        let mean = [1.0, 2.0, 3.0, 4.0, 5.0].into_iter().collect::<Mean>().estimate().unwrap();
        assert!(mean.value == 3.0 && (mean.high - 4.9632).abs() < 1e-3, "{mean:?}");
        assert_eq!([1.0].into_iter().collect::<Mean>().estimate(), None);
    }

    #[test]
    fn newcombes_interval_for_56_in_70_less_48_in_80() {
        let gap = Estimate::share(56.0, 70.0).unwrap().minus(Estimate::share(48.0, 80.0).unwrap());
        assert!((gap.low - 0.0524).abs() < 1e-4 && (gap.high - 0.3339).abs() < 1e-4, "{gap:?}");
    }
}
