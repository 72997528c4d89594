//! The days before each mark beside those from it on.

use chrono::NaiveDate;
use questline_core::watch::MarkComparison;

use super::metric::change;
use super::scope::Scope;
use super::window::{DAY, date_of, start_of};

/// Each side has at most four weeks, and stops at the next mark.
const LONGEST_SIDE: i64 = 28 * DAY;
const WEEK: i64 = 7 * DAY;

/// `None` when a side has no matches. `marks` rise.
pub(super) fn compare(scope: &Scope, marks: &[NaiveDate], index: usize) -> Option<MarkComparison> {
    let time = start_of(marks[index]);
    let oldest = scope.log.played_at[*scope.chosen.matches.first()? as usize];
    let earlier_mark = index.checked_sub(1).map_or(i64::MIN, |earlier| start_of(marks[earlier]));
    let later_mark = marks.get(index + 1).map_or(i64::MAX, |&later| start_of(later));
    let before = time - earlier_mark.max(start_of(date_of(oldest)));
    let after = later_mark.min(start_of(date_of(scope.newest()?)) + DAY) - time;
    if before <= 0 || after <= 0 {
        return None;
    }
    let [before, after] = [before, after].map(|length| length.min(LONGEST_SIDE));
    let end = time + after;
    let since = time..end;
    let sides = [like_days(time, before, after), vec![since]];
    let first_day = date_of(sides[0].first()?.start);
    let changes = scope.compare(time, sides.map(|times| scope.part(times)));
    let metrics = changes.iter().map(|(metric, found)| (metric.name().to_owned(), change(found)));
    let comparison = MarkComparison {
        date: marks[index],
        span: [first_day, date_of(end - 1)],
        metrics: metrics.collect(),
    };
    Some(comparison).filter(|comparison| !comparison.metrics.is_empty())
}

/// The times within `before` of a mark that have the same weekdays as the time `after` it.
/// A weekend after a patch would otherwise be set against working days.
fn like_days(mark: i64, before: i64, after: i64) -> Vec<std::ops::Range<i64>> {
    let weeks = before / WEEK;
    if weeks == 0 {
        let all_days = mark - before..mark;
        return vec![all_days];
    }
    let of_week = |week| mark - week * WEEK..mark - week * WEEK + after.min(WEEK);
    (1..=weeks).rev().map(of_week).collect()
}
