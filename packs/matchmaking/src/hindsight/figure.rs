//! A mean over matches, with the doubts about it kept apart, so that those which two means share can cancel.

use crate::estimate::{Estimate, Z_95};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Figure {
    pub value: f64,
    /// For each doubt about the fit as a whole, how far the value moves at the two ends of that doubt.
    pub(super) shifts: Vec<[f64; 2]>,
    /// The standard error that comes of the matches being few.
    pub(super) sampling_error: f64,
    /// The standard error of the fit that belongs to this set alone.
    pub(super) own_error: f64,
    /// The standard error allowed for the fit's approximations.
    pub(super) method_error: f64,
}

impl Figure {
    pub(crate) fn estimate(&self) -> Estimate {
        let errors = [self.sampling_error, self.own_error, self.method_error];
        let error = errors.iter().map(|error| error * error).sum::<f64>().sqrt();
        with_shifts(self.value, Z_95 * error, self.shifts.iter().copied())
    }

    /// This figure less `other`. The caller gives the 95% `margin` for sampling, since the two sets may share players.
    /// The true difference may be further from zero by the share `understated`.
    pub(crate) fn minus(&self, other: &Self, margin: f64, understated: f64) -> Estimate {
        let margin = margin.max(Z_95 * libm::hypot(self.sampling_error, other.sampling_error));
        let method_error = self.method_error - other.method_error;
        let errors = [margin / Z_95, self.own_error, other.own_error, method_error];
        let error = errors.iter().map(|error| error * error).sum::<f64>().sqrt();
        let pairs = self.shifts.iter().zip(&other.shifts);
        let shifts = pairs.map(|(own, other)| [own[0] - other[0], own[1] - other[1]]);
        let difference = self.value - other.value;
        with_shifts(difference, Z_95 * error, shifts.chain([[0.0, understated * difference]]))
    }
}

/// Independent doubts add in squares, on each side apart.
fn with_shifts(value: f64, margin: f64, shifts: impl Iterator<Item = [f64; 2]>) -> Estimate {
    let mut below = margin * margin;
    let mut above = margin * margin;
    for [first, second] in shifts {
        below += first.min(second).min(0.0).powi(2);
        above += first.max(second).max(0.0).powi(2);
    }
    Estimate { value, low: value - below.sqrt(), high: value + above.sqrt() }
}
