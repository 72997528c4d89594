//! Runs of whole days, in UTC.

use chrono::{DateTime, Months, NaiveDate};

/// A run of whole days, with both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Period {
    pub first: NaiveDate,
    pub last: NaiveDate,
}

impl Period {
    pub(super) fn day(day: NaiveDate) -> Self {
        Self { first: day, last: day }
    }

    pub(super) fn months(year: i32, month: u32, count: u32) -> Option<Self> {
        let first = NaiveDate::from_ymd_opt(year, month, 1)?;
        let last = first.checked_add_months(Months::new(count))?.pred_opt()?;
        Some(Self { first, last })
    }

    pub(super) fn is_one_day(self) -> bool {
        self.first == self.last
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        self.first <= other.last && other.first <= self.last
    }

    /// The first day of the second half.
    pub(super) fn middle(self) -> NaiveDate {
        self.first + (self.last - self.first + chrono::TimeDelta::days(1)) / 2
    }
}

/// The day, in UTC, of a time in Unix seconds.
pub(crate) fn day_at(time: i64) -> NaiveDate {
    DateTime::from_timestamp(time, 0).unwrap_or_default().date_naive()
}
