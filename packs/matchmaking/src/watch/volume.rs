//! Finds a day with far fewer matches than its weekday usually has.

use questline_core::watch::{Signal, SignalKind};

use super::metric::MATCH_COUNT;
use super::scope::Scope;
use super::window::{DAY, date_of, start_of};
use crate::match_log::TimePrecision;

const WEEK: i64 = 7 * DAY;
const WEEKS_COMPARED: usize = 3;
/// Volume has collapsed below this share of the usual, and recovered above the second.
const COLLAPSED_SHARE: f64 = 0.4;
const RECOVERED_SHARE: f64 = 0.6;
/// Before a weekday has been seen, a day is set against the quietest of at least this many, and must fall further.
const FEWEST_DAYS: i64 = 3;
const COLLAPSED_SHARE_OF_ANY_DAY: f64 = 0.2;
/// The shortfall must also be this many standard deviations of a count.
const DEVIATIONS: f64 = 4.0;
/// Files that start about this far apart are one a day.
const DAILY_STEPS: std::ops::RangeInclusive<i64> = 20 * 3600..=28 * 3600;

pub(super) struct Volume<'a> {
    scope: &'a Scope<'a>,
    /// The day up to this time is judged.
    end: i64,
}

impl<'a> Volume<'a> {
    /// `spans` are the first and last times of each file.
    pub(super) fn new(scope: &'a Scope<'a>, mut spans: Vec<[i64; 2]>, now: i64) -> Option<Self> {
        let newest = scope.newest()?;
        if scope.log.time_precision != TimePrecision::Time {
            // A log with only dates cannot show how much of today it holds.
            let is_today = date_of(newest) == date_of(now);
            return Some(Self {
                scope,
                end: start_of(date_of(newest)) + if is_today { 0 } else { DAY },
            });
        }
        // Where each file holds a day, the newest should too. One that was cut short would otherwise look complete.
        spans.retain(|span| span[0] <= newest);
        spans.sort_unstable();
        let latest = &spans[spans.len().saturating_sub(1 + FEWEST_DAYS as usize)..];
        let is_daily =
            latest.windows(2).all(|pair| DAILY_STEPS.contains(&(pair[1][0] - pair[0][0])));
        let due = match latest.split_last() {
            Some((own, earlier)) if is_daily && earlier.len() == FEWEST_DAYS as usize => {
                let shortest = earlier.iter().map(|span| span[1] - span[0]).min()?;
                (own[0] + shortest.min(*DAILY_STEPS.start())).min(now)
            }
            _ => newest,
        };
        Some(Self { scope, end: due.max(newest) + 1 })
    }

    /// The matches of the day up to a time. `None` when the log starts within that day.
    fn count(&self, end: i64) -> Option<u64> {
        let matches = self.scope.during(end - DAY..end).side.matches.len();
        (end - DAY + 3600 >= self.scope.log.played_at[0]).then_some(matches as u64)
    }

    /// The least that this weekday had in the last weeks before a time.
    fn usual(&self, before: i64) -> Option<u64> {
        let ends = (1..).map(|weeks| self.end - weeks * WEEK).skip_while(|&end| end > before);
        ends.take(WEEKS_COMPARED).filter_map(|end| self.count(end)).min()
    }

    pub(super) fn find(&self) -> Option<Signal> {
        let count = self.count(self.end)?;
        let of_any_day = || {
            let earlier: Vec<_> =
                (1..7).filter_map(|days| self.count(self.end - days * DAY)).collect();
            earlier.iter().copied().min().filter(|_| earlier.len() as i64 >= FEWEST_DAYS)
        };
        let (usual, share) = match self.usual(self.end) {
            Some(usual) => (usual, COLLAPSED_SHARE),
            None => (of_any_day()?, COLLAPSED_SHARE_OF_ANY_DAY),
        };
        let is_sure = usual as f64 - count as f64 > DEVIATIONS * (usual as f64).sqrt();
        let date = date_of(self.end - DAY / 2);
        (is_sure && (count as f64) < share * usual as f64).then(|| Signal {
            metric: MATCH_COUNT.to_owned(),
            since: date,
            seen: date,
            kind: SignalKind::Collapsed { count, usual },
        })
    }

    /// Whether an open alert still holds.
    pub(super) fn holds(&self, open: &Signal) -> bool {
        let SignalKind::Collapsed { usual: at_first, .. } = open.kind else { return false };
        let usual = self.usual(start_of(open.since) + DAY / 2).unwrap_or(at_first);
        self.count(self.end).is_some_and(|count| (count as f64) < RECOVERED_SHARE * usual as f64)
    }
}
