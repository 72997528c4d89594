//! When a title's cron line next runs it.

use chrono::{DateTime, Utc};
use croner::Cron;
use questline_core::Timestamp;

pub(super) struct Schedule(Cron);

impl Schedule {
    pub(super) fn parse(line: &str) -> Result<Self, String> {
        let not_cron =
            |error| format!("the schedule is not a cron line such as \"0 3 * * *\": {error}");
        let schedule = Self(line.parse().map_err(not_cron)?);
        match schedule.after(questline_core::now()) {
            Some(_) => Ok(schedule),
            None => Err(format!("the schedule {line:?} never comes")),
        }
    }

    fn after(&self, time: Timestamp) -> Option<Timestamp> {
        let time = DateTime::<Utc>::from_timestamp((time / 1000) as i64, 0)?;
        Some(self.0.find_next_occurrence(&time, false).ok()?.timestamp_millis() as Timestamp)
    }

    /// The time from its next run to the one after.
    pub(super) fn period(&self, now: Timestamp) -> Option<Timestamp> {
        let next = self.after(now)?;
        Some(self.after(next)? - next)
    }

    /// The next time after `now`, however many were missed. Each title has a delay of its own, to spread the load.
    pub(super) fn next(
        &self,
        title: &str,
        spread_seconds: u32,
        now: Timestamp,
    ) -> Option<Timestamp> {
        let room = (u64::from(spread_seconds) * 1000).min(self.period(now)? / 4);
        let hash = blake3::hash(title.as_bytes());
        let [first, second, ..] = *hash.as_bytes();
        let delay = room * u64::from(u16::from_le_bytes([first, second])) / (1 << 16);
        Some(self.after(now)? + delay)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR: Timestamp = 3_600_000;
    /// A midnight.
    const START: Timestamp = 20_000 * 24 * HOUR;

    #[test]
    fn titles_are_spread_over_the_hour_and_a_long_outage_is_caught_up_once() {
        let nightly = Schedule::parse("0 3 * * *").unwrap();
        let next = |title: &str, now| nightly.next(title, 3600, now).unwrap();
        let mut by_quarter = [0; 4];
        for title in 0..1000 {
            let due = next(&format!("title {title}"), START);
            by_quarter[((due - START - 3 * HOUR) * 4 / HOUR) as usize] += 1;
            assert_eq!(next(&format!("title {title}"), due), due + 24 * HOUR);
        }
        assert!(by_quarter.iter().all(|count| (200..300).contains(count)), "{by_quarter:?}");
        let ten_days = 240 * HOUR;
        assert_eq!(next("a", START + ten_days), next("a", START) + ten_days);
    }

    #[test]
    fn a_line_that_is_no_schedule_is_refused() {
        assert!(Schedule::parse("nightly").is_err_and(|error| error.contains("0 3 * * *")));
        assert!(Schedule::parse("0 0 31 2 *").is_err());
    }
}
