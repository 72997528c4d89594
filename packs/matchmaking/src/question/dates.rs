//! Reads days, months, years and "the last N days" from a question.

use chrono::{Datelike, Days, Months, NaiveDate};

use super::period::Period;
use super::vocabulary::{Cue, Unit, Vocabulary};
use super::words::Words;

/// Four digits in this range are a year, and not a rating or a count.
const YEARS: std::ops::RangeInclusive<u32> = 1800..=2100;

/// Finds dates among a question's words.
pub(super) struct DateReader<'a> {
    pub words: &'a Words<'a>,
    pub vocabulary: &'a Vocabulary,
    /// The days that the log covers. They supply a year that the question leaves out.
    pub log: Period,
}

/// A period, and the index of the word after it.
type Found = Option<(Period, usize)>;

impl DateReader<'_> {
    /// The period that starts at this word, if one does.
    pub(super) fn read(&self, start: usize) -> Found {
        self.in_digits(start)
            .or_else(|| self.day_then_month(start))
            .or_else(|| self.month_then_day(start))
            .or_else(|| self.recent(start))
            .or_else(|| self.whole_year(start))
    }

    /// `2025-03-01`, `2025-03`, `25/3/2025`, and `25/3` after a word for "day".
    fn in_digits(&self, start: usize) -> Found {
        let at = self.skip(start, Cue::Unit(Unit::Day));
        let separator = self.words.gap_after(at);
        if !matches!(separator, "-" | "/" | ".") {
            return None;
        }
        let first = self.number(at)?;
        let second = self.number(at + 1)?;
        let third = self.number(at + 2).filter(|_| self.words.gap_after(at + 1) == separator);
        if let Some(year) = self.year(at) {
            return match third {
                Some(day) => Some((day_of(year, second, day)?, at + 3)),
                None => Some((Period::months(year, second, 1)?, at + 2)),
            };
        }
        let (year, end) = match third {
            Some(_) => (Some(self.year(at + 2)?), at + 3),
            None if separator == "/" => (None, at + 2),
            None => return None,
        };
        let day_first = self.in_year(year, |year| day_of(year, second, first));
        let month_first = self.in_year(year, |year| day_of(year, first, second));
        Some((self.likelier(day_first, month_first)?, end))
    }

    /// English writes 3/4 both ways. The log decides, and where it cannot there is no date.
    fn likelier(&self, day_first: Option<Period>, month_first: Option<Period>) -> Option<Period> {
        if self.vocabulary.writes_day_first() {
            return day_first;
        }
        let Some((day_first, month_first)) = day_first.zip(month_first) else {
            return day_first.or(month_first);
        };
        match (day_first.overlaps(self.log), month_first.overlaps(self.log)) {
            _ if day_first == month_first => Some(day_first),
            (true, false) => Some(day_first),
            (false, true) => Some(month_first),
            _ => None,
        }
    }

    /// `3 March 2025` and `the 3rd of March`.
    fn day_then_month(&self, start: usize) -> Found {
        let at = self.skip(start, Cue::Unit(Unit::Day));
        let day = self.day_number(at)?;
        let (month, end) = self.month(self.skip(at + 1, Cue::Of))?;
        let (year, end) = self.year_after(end);
        Some((self.in_year(year, |year| day_of(year, month, day))?, end))
    }

    /// `March 3, 2025`, `March 2025` and `March`.
    fn month_then_day(&self, start: usize) -> Found {
        let (month, end) = self.month(start)?;
        if let Some(day) = self.day_number(end) {
            let (year, end) = self.year_after(end + 1);
            return Some((self.in_year(year, |year| day_of(year, month, day))?, end));
        }
        let (year, end) = self.year_after(end);
        // "May we see it?" names no month.
        let is_verb =
            start == 0 && year.is_none() && self.vocabulary.is_ordinary(self.words, start);
        if is_verb && end == 1 {
            return None;
        }
        Some((self.in_year(year, |year| Period::months(year, month, 1))?, end))
    }

    /// `the last 30 days` and `last week`, with the word for "last" on either side. They end where the log does.
    fn recent(&self, start: usize) -> Found {
        let counted = self.skip(start, Cue::Last);
        let count = self.count(counted);
        let unit_at = counted + usize::from(count.is_some());
        let (Cue::Unit(unit), unit_end) = self.vocabulary.cue_at(self.words, unit_at)? else {
            return None;
        };
        let end = if counted > start { unit_end } else { self.skip(unit_end, Cue::Last) };
        if counted == start && end == unit_end {
            return None;
        }
        let count = count.unwrap_or(1).max(1);
        let after = self.log.last.succ_opt()?;
        let first = match unit {
            Unit::Day => after.checked_sub_days(Days::new(count.into())),
            Unit::Week => after.checked_sub_days(Days::new(7 * u64::from(count))),
            Unit::Month => after.checked_sub_months(Months::new(count)),
            Unit::Year => after.checked_sub_months(Months::new(count.checked_mul(12)?)),
        };
        Some((Period { first: first?, last: self.log.last }, end))
    }

    /// `2024`, when a word such as "in" or "year" or the log's own span shows that it is a year.
    fn whole_year(&self, start: usize) -> Found {
        let at = self.skip(start, Cue::Unit(Unit::Year));
        let year = Period::months(self.year(at)?, 1, 12)?;
        let is_near = (year.first.year() - self.log.last.year()).abs() <= 10;
        let is_year = at > start || is_near || year.overlaps(self.log);
        is_year.then_some((year, at + 1))
    }

    /// With no year given, the latest one in which the date falls inside the log.
    fn in_year(&self, year: Option<i32>, date: impl Fn(i32) -> Option<Period>) -> Option<Period> {
        if let Some(year) = year {
            return date(year);
        }
        let latest_first = (self.log.first.year()..=self.log.last.year()).rev();
        let inside = latest_first.filter_map(&date).find(|period| period.overlaps(self.log));
        inside.or_else(|| date(self.log.last.year()))
    }

    fn month(&self, at: usize) -> Option<(u32, usize)> {
        match self.vocabulary.cue_at(self.words, at)? {
            (Cue::Month(month), end) => Some((month, end)),
            _ => None,
        }
    }

    fn year_after(&self, end: usize) -> (Option<i32>, usize) {
        let at = self.skip(end, Cue::Unit(Unit::Year));
        match self.year(at) {
            Some(year) => (Some(year), at + 1),
            None => (None, end),
        }
    }

    fn year(&self, at: usize) -> Option<i32> {
        self.number(at).filter(|year| YEARS.contains(year)).map(|year| year as i32)
    }

    fn number(&self, at: usize) -> Option<u32> {
        self.words.get(at).parse().ok()
    }

    fn count(&self, at: usize) -> Option<u32> {
        self.number(at).or_else(|| self.vocabulary.number_named(self.words.get(at)))
    }

    /// `3` or `3rd`.
    fn day_number(&self, at: usize) -> Option<u32> {
        let word = self.words.get(at);
        let digits = word.trim_end_matches(char::is_alphabetic);
        let is_day = matches!(word.len() - digits.len(), 0 | 2);
        digits.parse().ok().filter(|day| is_day && (1..=31).contains(day))
    }

    /// The index after `cue` if it stands at `at`, and otherwise `at`.
    fn skip(&self, at: usize, cue: Cue) -> usize {
        self.vocabulary.end_of(cue, self.words, at).unwrap_or(at)
    }
}

fn day_of(year: i32, month: u32, day: u32) -> Option<Period> {
    NaiveDate::from_ymd_opt(year, month, day).map(Period::day)
}
