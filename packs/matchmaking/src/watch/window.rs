//! The days of a title that are analysed.

use std::ops::Range;

use chrono::{DateTime, NaiveDate, NaiveTime};

use crate::match_log::MatchLog;

pub(super) const DAY: i64 = 86_400;
/// Clocks and time zones put an honest match up to this far ahead.
pub(super) const LEAD: i64 = 2 * DAY;

/// The UTC date of a time in Unix seconds.
pub(super) fn date_of(time: i64) -> NaiveDate {
    DateTime::from_timestamp(time, 0).unwrap_or_default().date_naive()
}

/// The Unix seconds at which a date starts.
pub(super) fn start_of(date: NaiveDate) -> i64 {
    date.and_time(NaiveTime::MIN).and_utc().timestamp()
}

/// Whole days, up to that of the newest match. Matches dated in the future are mistakes, and do not move it,
/// unless all are: then the log has a calendar of its own.
pub(super) fn of(log: &MatchLog, days: u32, now: i64) -> Range<i64> {
    let times = &log.played_at;
    let not_ahead = times.partition_point(|&time| time <= now + LEAD);
    let newest = times[not_ahead.checked_sub(1).unwrap_or(times.len() - 1)];
    let end = (newest.div_euclid(DAY) + 1) * DAY;
    end - i64::from(days) * DAY..end
}

/// The indexes of those of some rising times that lie within a range.
pub(super) fn indexes_within<T>(
    times: &[T],
    seconds: impl Fn(&T) -> i64,
    range: &Range<i64>,
) -> Vec<u32> {
    let first_from = |time: i64| times.partition_point(|other| seconds(other) < time) as u32;
    (first_from(range.start)..first_from(range.end)).collect()
}
