//! Dates and times, as people write them, to Unix milliseconds. A time with no zone is UTC, unless `--map` gives one.

use std::ops::ControlFlow;

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime};
use questline_input::table::{Fault, Row};

use crate::log::columns::finder::{Columns, shorten};
use crate::log::columns::keys::is_one_of;
use crate::log::columns::vocabulary::{self, Field};
use crate::log::options::DateOrder;
use crate::log::summary::TimeSpelling;
use crate::log::values::cells::with_mark;
use crate::log::values::zones::{self, Zone};

pub(crate) const DAY_MS: i64 = 86_400_000;
/// Days from a spreadsheet's day zero to 1970.
const SPREADSHEET_EPOCH: f64 = 25_569.0;
/// The years 1000 to 3000.
const PLAUSIBLE_MS: std::ops::Range<f64> = -3.1e13..3.3e13;
const NOT_A_TIME: &str =
    "is not a date or time such as 2024-03-31, 2024-03-31T18:30:00Z or a Unix time";

const AMBIGUOUS_ZONE: &str = "names a zone that is not known, or that could be several; pass for example --map time_zone=America/Chicago or Asia/Shanghai";
const UNSETTLED_ORDER: &str =
    "is not written as the first dates are; pass --map date_order=dmy or --map date_order=mdy";

const YEAR_FIRST: &[&str] = &["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y-%b-%d", "%Y年%m月%d日"];
const SHORT_YEAR_FIRST: &[&str] = &["%y/%m/%d", "%y-%m-%d", "%y.%m.%d"];
const MONTH_FIRST: &[&str] =
    &["%m/%d/%Y", "%m-%d-%Y", "%m.%d.%Y", "%m/%d/%y", "%m-%d-%y", "%m.%d.%y"];
const DAY_FIRST: &[&str] =
    &["%d/%m/%Y", "%d-%m-%Y", "%d.%m.%Y", "%d/%m/%y", "%d-%m-%y", "%d.%m.%y"];
const DAY_THEN_MONTH_NAME: &[&str] =
    &["%d %B %Y", "%d-%B-%Y", "%d/%B/%Y", "%d %B, %Y", "%d. %B %Y", "%d-%B-%y", "%d %B %y"];
const MONTH_NAME_THEN_DAY: &[&str] = &["%B %d, %Y", "%B %d %Y", "%b. %d, %Y", "%B-%d-%Y"];

/// A time column, or a date column and one with the time of day.
#[derive(Clone)]
pub(crate) struct TimeColumn {
    columns: Vec<usize>,
    style: Style,
    /// Whether the order of day and month was given or looked for.
    has_order: bool,
    pub(crate) spelling: Option<TimeSpelling>,
    joined: String,
    /// The rows of a match share their time, so it is parsed once.
    last: (String, i64),
}

#[derive(Clone, Copy)]
struct Style {
    order: DateOrder,
    /// Whether plain numbers count a spreadsheet's days.
    counts_days: bool,
    /// Of times that name no zone.
    zone: Zone,
    /// Of times that name one such as `CST`, which could be several.
    ambiguous_zone: Option<Zone>,
}

impl TimeColumn {
    pub(crate) fn find(columns: &mut Columns<'_>, field: &Field) -> Result<Option<Self>, Fault> {
        let found = match columns.mapped(field) {
            Some(mapped) => mapped.to_vec(),
            None => Self::recognise(columns, field)?,
        };
        let Some(&first) = found.first() else { return Ok(None) };
        columns.record(field.name, found.iter().copied());
        let is_day_count = |text| {
            with_mark(text, '.')
                .or(with_mark(text, ','))
                .is_some_and(|days| (1e4..8e4).contains(&days))
        };
        let counts_days = columns.table.sample_values(first).all(is_day_count);
        let order = columns.options.date_order.map_or_else(|| date_order(columns, first), Ok)?;
        let has_order = columns.options.date_order.is_some()
            || columns.table.sample_values(first).any(|text| short_date(text).is_some());
        let zone = match columns.options.time_zone {
            None => zone_in_heading(columns, &found)?,
            given => given,
        };
        let mut sampled =
            columns.table.sample_values(first).filter(|text| zones::is_ambiguous(text));
        let is_central = sampled.all(|text| text.contains("CST"));
        let central =
            zones::central_among(columns.table.sample_values(first)).filter(|_| is_central);
        let style = Style {
            order,
            counts_days,
            zone: zone.unwrap_or(Zone::UTC),
            ambiguous_zone: zone.or(central),
        };
        Ok(Some(Self {
            columns: found,
            style,
            has_order,
            spelling: None,
            joined: String::new(),
            last: (String::new(), 0),
        }))
    }

    fn recognise(columns: &mut Columns<'_>, field: &Field) -> Result<Vec<usize>, Fault> {
        let is_zone = |text: &str| {
            text.is_empty() || (!text.starts_with(['-', '.']) && Zone::parse(text).is_some())
        };
        let is_clock = |text: &str| {
            time_of_day(text)
                .is_some_and(|(_, rest)| rest.is_empty() || (text.contains(':') && is_zone(rest)))
        };
        // Beside a date, `time` or `game_time` may well be how long the match took.
        let may_be_length = |column| {
            is_one_of(columns.name(column), &["time", "gametime", "matchtime", "played"])
                && columns
                    .mostly(column, |text| with_mark(text, '.').is_some_and(|number| number < 1e7))
                && !columns
                    .table
                    .sample_values(column)
                    .filter_map(|text| with_mark(text, '.'))
                    .is_sorted()
        };
        let has_values = |column| columns.table.sample_values(column).next().is_some();
        let suits = |column| {
            !has_values(column) || !(columns.mostly(column, is_clock) || may_be_length(column))
        };
        let Some(date) = columns.find(field, suits)? else {
            if let Some(&column) = columns.candidates(field).first() {
                columns.warn_unusable(column, |_| false);
            }
            return Ok(Vec::new());
        };
        let is_date_only = columns.mostly(date, |text| {
            !text.contains(':') && text.parse::<f64>().ok().is_none_or(|n| n < 1e8)
        });
        let clock = columns.candidates(&vocabulary::TIME_OF_DAY).into_iter().find(|&column| {
            is_date_only
                && column != date
                && has_values(column)
                && columns.table.sample_values(column).all(is_clock)
        });
        let has_time_of_day = clock.is_some() || !is_date_only;
        let zone = zone_column(columns, clock.unwrap_or(date)).filter(|_| has_time_of_day);
        Ok([date].into_iter().chain(clock).chain(zone).collect())
    }

    pub(crate) fn read(
        &mut self,
        columns: &Columns<'_>,
        row: Row<'_>,
    ) -> Result<Option<i64>, Fault> {
        let Some(text) = row.joined(&self.columns, &mut self.joined) else { return Ok(None) };
        if text != self.last.0 {
            if text.contains("??") || text.starts_with("0000-00-00") {
                return Ok(None);
            }
            if !self.has_order && short_date(text).is_some() {
                return Err(columns.bad_value(row, self.columns[0], UNSETTLED_ORDER));
            }
            let parsed = self.style.parse(text);
            let (time, spelling) = parsed.ok_or_else(|| {
                let with_a_zone = Style { ambiguous_zone: Some(Zone::UTC), ..self.style };
                let problem = with_a_zone.parse(text).map_or(NOT_A_TIME, |_| AMBIGUOUS_ZONE);
                columns.bad_value(row, self.columns[0], problem)
            })?;
            self.spelling.get_or_insert(spelling);
            text.clone_into(&mut self.last.0);
            self.last.1 = time;
        }
        Ok(Some(self.last.1))
    }
}

/// The zone that a heading such as `Time (PST)` names.
fn zone_in_heading(columns: &Columns<'_>, times: &[usize]) -> Result<Option<Zone>, Fault> {
    for &column in times {
        let heading = columns.name(column);
        let Some((_, name)) = heading.split_once(['(', '[']) else { continue };
        if zones::is_ambiguous(name) {
            return Err(format!("the heading \"{}\" {AMBIGUOUS_ZONE}", shorten(heading)).into());
        }
        if let Some(zone) = Zone::parse(name).filter(|_| name.starts_with(char::is_uppercase)) {
            return Ok(Some(zone));
        }
    }
    Ok(None)
}

/// The column that names the zone of local times. One that differs between rows of one time is a player's own.
fn zone_column(columns: &Columns<'_>, time: usize) -> Option<usize> {
    let table = columns.table;
    let is_local = |text: &str| {
        let clock = text.find(':').map(|colon| &text[colon..]);
        clock.is_some_and(|clock| clock.chars().all(|sign| "0123456789:. AMPamp".contains(sign)))
    };
    let says_utc = columns.name(time).to_lowercase().contains("utc");
    if columns.options.time_zone.is_some() || says_utc || !table.sample_values(time).all(is_local) {
        return None;
    }
    let is_zone =
        |text: &str| text.len() > 2 && (zones::is_ambiguous(text) || Zone::parse(text).is_some());
    columns.fitting_any(&vocabulary::TIME_ZONE).into_iter().find(|&zone| {
        let neighbours = table.sample().zip(table.sample().skip(1));
        let disagreements = neighbours
            .filter(|(a, b)| a.cell(time) == b.cell(time) && a.cell(zone) != b.cell(zone));
        let is_shared = 20 * disagreements.count() <= table.sample().count();
        let mut names = table.sample_values(zone).peekable();
        is_shared && names.peek().is_some() && names.all(is_zone)
    })
}

/// The first two numbers and the mark of a date such as `31/03/2024`.
fn short_date(text: &str) -> Option<(u32, u32, char)> {
    let mark = text
        .chars()
        .find(|letter| !letter.is_ascii_digit())
        .filter(|mark| matches!(mark, '/' | '-' | '.'))?;
    let mut parts = text.splitn(3, mark);
    let mut number = || parts.next().filter(|part| part.len() <= 2)?.parse().ok();
    let first = number()?;
    let second = number()?;
    parts.next().map(|_| (first, second, mark))
}

/// Looks through the whole column for a date that settles the order of day and month.
fn date_order(columns: &Columns<'_>, column: usize) -> Result<DateOrder, Fault> {
    let mut order = None;
    let mut doubt = None;
    if columns.table.sample_values(column).any(|text| short_date(text).is_some()) {
        columns.table.scan(&mut |row| {
            match row.value(column).and_then(short_date) {
                Some((13.., ..=12, _)) => order = Some(DateOrder::DayFirst),
                Some((..=12, 13.., _)) => order = Some(DateOrder::MonthFirst),
                Some((first, second, _)) if first != second && doubt.is_none() => {
                    doubt = Some((row.number, shorten(row.cell(column))));
                }
                _ => {}
            }
            Ok(if order.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
    }
    match (order, doubt) {
        (None, Some((row, date))) => Err(Fault::at(
            row,
            format!(
                "the date order is ambiguous: \"{date}\" in column \"{}\" may be day first or month first; \
                 pass --map date_order=dmy or --map date_order=mdy",
                columns.name(column)
            ),
        )),
        _ => Ok(order.unwrap_or(DateOrder::YearFirst)),
    }
}

impl Style {
    fn parse(self, text: &str) -> Option<(i64, TimeSpelling)> {
        if let Ok(time) = chrono::DateTime::parse_from_rfc3339(text) {
            return Some((time.timestamp_millis(), TimeSpelling::YearFirst));
        }
        self.written(text)
            .or_else(|| self.with_year_last(text))
            .or_else(|| self.counted(with_mark(text, '.').or_else(|| with_mark(text, ','))?))
    }

    fn counted(self, number: f64) -> Option<(i64, TimeSpelling)> {
        let (millis, spelling) = match number.abs() {
            _ if self.counts_days => (
                ((number - SPREADSHEET_EPOCH) * 86_400.0).round() * 1e3,
                TimeSpelling::SpreadsheetDays,
            ),
            // An eight-digit number that is no date is a mistyped one.
            1.9e7..2.1e7 => return None,
            ..1e11 => (number * 1e3, TimeSpelling::UnixSeconds),
            ..1e14 => (number, TimeSpelling::UnixMilliseconds),
            ..1e17 => (number / 1e3, TimeSpelling::UnixMicroseconds),
            _ => (number / 1e6, TimeSpelling::UnixNanoseconds),
        };
        PLAUSIBLE_MS.contains(&millis).then_some((millis.round() as i64, spelling))
    }

    fn written(self, text: &str) -> Option<(i64, TimeSpelling)> {
        let (date, rest, spelling) = self.date(text)?;
        let rest = rest.trim_start_matches([' ', 'T', 't', ',', '_']).trim_start_matches("at ");
        // A bare date is the same day in every zone.
        let (time, zone) = if rest.is_empty() { (NaiveTime::MIN, "Z") } else { time_of_day(rest)? };
        Some((self.zone_of(zone)?.millis(NaiveDateTime::new(date, time)), spelling))
    }

    /// As C, Java and `date` print a time: `Mon Feb 3 12:14:18 PST 2025`, with or without the zone.
    fn with_year_last(self, text: &str) -> Option<(i64, TimeSpelling)> {
        let words: Vec<_> = text.split_whitespace().collect();
        let (zone, year) = match words.get(4..)? {
            [year] => ("", year),
            [zone, year] => (*zone, year),
            _ => return None,
        };
        let local =
            NaiveDateTime::parse_from_str(&format!("{} {year}", words[..4].join(" ")), "%c")
                .ok()?;
        Some((self.zone_of(zone)?.millis(local), TimeSpelling::MonthFirst))
    }

    fn zone_of(self, text: &str) -> Option<Zone> {
        match text {
            "" => Some(self.zone),
            _ if zones::is_ambiguous(text) => self.ambiguous_zone,
            _ => Zone::parse(text).or(self.ambiguous_zone.filter(|_| zones::is_a_name(text))),
        }
    }

    fn date(self, text: &str) -> Option<(NaiveDate, &str, TimeSpelling)> {
        use TimeSpelling::{DayFirst, MonthFirst, YearFirst};
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        let (formats, spelling): (&[&str], _) = match (digits, short_date(text), self.order) {
            (4, ..) => (YEAR_FIRST, YearFirst),
            (8 | 12 | 14, ..) => {
                let date = NaiveDate::parse_from_str(&text[..8], "%Y%m%d").ok()?;
                let rest = text[8..].strip_suffix(".0").unwrap_or(&text[8..]);
                return (1800..2200).contains(&date.year()).then_some((date, rest, YearFirst));
            }
            (5.., ..) => return None,
            (_, Some(_), DateOrder::MonthFirst) => (MONTH_FIRST, MonthFirst),
            (_, Some(_), DateOrder::DayFirst) => (DAY_FIRST, DayFirst),
            (_, Some((first, second, _)), _) if first == second => (DAY_FIRST, DayFirst),
            (_, Some(_), _) => (SHORT_YEAR_FIRST, YearFirst),
            (1.., ..) => (DAY_THEN_MONTH_NAME, DayFirst),
            _ => match text.split_once([',', ' ']) {
                Some((weekday, date))
                    if weekday.parse::<chrono::Weekday>().is_ok() && text.len() < 80 =>
                {
                    return self.date(date.trim_start());
                }
                _ => (MONTH_NAME_THEN_DAY, MonthFirst),
            },
        };
        let mut dates =
            formats.iter().filter_map(|format| NaiveDate::parse_and_remainder(text, format).ok());
        let is_whole = |rest: &str| !rest.starts_with(|next: char| next.is_ascii_digit());
        dates
            .find(|(date, rest)| (1000..3000).contains(&date.year()) && is_whole(rest))
            .map(|(date, rest)| (date, rest, spelling))
    }
}

/// A time of day, and the text after it.
fn time_of_day(text: &str) -> Option<(NaiveTime, &str)> {
    // Windows in Vietnamese writes SA and CH for AM and PM.
    for (vietnamese, english) in [(" SA", "AM"), (" CH", "PM")] {
        if let Some(clock) = text.strip_suffix(vietnamese) {
            return time_of_day(&format!("{clock} {english}")).map(|(time, _)| (time, ""));
        }
    }
    let formats: &[&str] = match text.contains(':') {
        true if text.contains(['M', 'm']) => {
            &["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"]
        }
        true => &["%H:%M:%S,%3f", "%H:%M:%S%.f", "%H:%M"],
        false if text.bytes().take_while(u8::is_ascii_digit).count() >= 4 => &["%H%M%S%.f", "%H%M"],
        false => &[],
    };
    // The `Am` of `America/Lima` is not the morning.
    let ends_a_word = |(_, rest): &(NaiveTime, &str)| {
        !text[..text.len() - rest.len()].ends_with(char::is_alphabetic)
            || !rest.starts_with(char::is_alphabetic)
    };
    let mut times =
        formats.iter().filter_map(|format| NaiveTime::parse_and_remainder(text, format).ok());
    let (time, rest) = times.find(ends_a_word)?;
    Some((time, rest.trim()))
}
