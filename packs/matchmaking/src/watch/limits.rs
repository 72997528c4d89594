//! Finds a figure that is on the wrong side of its limit.

use questline_core::watch::{Quantity, Signal, SignalKind};

use super::metric::{Metric, interval};
use super::scope::Scope;
use super::stays::STAY_DAYS;
use super::window::{DAY, date_of, start_of};
use crate::estimate::Estimate;

/// A whole week is judged, so that a weekend alone passes no limit.
const WEEK: i64 = 7 * DAY;
/// The limit must lie this many margins away, since a title near it is looked at every night.
const MARGINS: f64 = 1.5;

pub(super) struct Limit<'a> {
    pub scope: &'a Scope<'a>,
    pub metric: Metric,
    pub limit: f64,
}

impl Limit<'_> {
    /// The end of the newest day that has the figure.
    fn end(&self) -> Option<i64> {
        let delay = if self.metric == Metric::Stay { (STAY_DAYS + 1) * DAY } else { 0 };
        Some(start_of(date_of(self.scope.newest()?)) + DAY - delay)
    }

    fn figure(&self, end: i64, length: i64) -> Option<Estimate> {
        self.scope.figure(self.metric, &self.scope.during(end - length..end))
    }

    fn is_past(&self, value: f64) -> bool {
        self.metric.worse() * (value - self.limit) > 0.0
    }

    /// Whether an open alert still holds.
    pub(super) fn holds(&self) -> bool {
        let week = self.end().and_then(|end| self.figure(end, WEEK));
        week.is_some_and(|week| self.is_past(week.value))
    }

    pub(super) fn find(&self) -> Option<Signal> {
        let end = self.end()?;
        let week = self.figure(end, WEEK)?;
        let better_end = if self.metric.worse() > 0.0 { week.low } else { week.high };
        if !self.is_past(week.value + MARGINS * (better_end - week.value)) {
            return None;
        }
        // It began after the newest day that was within the limit, if the window has such a day.
        let oldest = start_of(date_of(self.scope.log.played_at[0]));
        let mut since = None;
        for start in (oldest..end).step_by(DAY as usize).collect::<Vec<_>>().into_iter().rev() {
            match self.figure(start + DAY, DAY) {
                Some(day) if self.is_past(day.value) => since = Some(start),
                Some(_) if since.is_some() => break,
                _ => {}
            }
        }
        Some(Signal {
            metric: self.metric.name().to_owned(),
            since: date_of(since.unwrap_or(end - WEEK)),
            seen: date_of(self.scope.newest()?),
            kind: SignalKind::Limit {
                value: Quantity::Estimated(interval(week)),
                limit: self.limit,
            },
        })
    }
}
