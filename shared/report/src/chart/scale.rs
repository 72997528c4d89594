//! Chooses an axis's ends and ticks.

use chrono::{DateTime, Datelike, Months, NaiveDate, NaiveTime, Weekday};
use questline_messages::{Format, Language};

use super::text;

/// The length of a day on a date axis, which counts Unix seconds.
pub(super) const DAY: f64 = 86_400.0;
/// More labels than this collide on a phone.
const MOST_STEPS: f64 = 5.0;

/// The values at the two ends of an axis.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Scale {
    pub(super) low: f64,
    pub(super) high: f64,
    format: Format,
}

/// A labelled place on an axis.
pub(super) struct Tick {
    pub(super) value: f64,
    pub(super) label: String,
    /// Under the first date, and under the first of each later year.
    pub(super) year: Option<i32>,
}

/// The start of a day on a date axis.
pub(super) fn seconds(day: NaiveDate) -> f64 {
    day.and_time(NaiveTime::MIN).and_utc().timestamp() as f64
}

impl Scale {
    /// The narrowest scale that holds the finite values. `None` when there is none.
    pub(super) fn over(values: impl IntoIterator<Item = f64>, format: Format) -> Option<Self> {
        let ends = values.into_iter().filter(|value| value.is_finite()).map(|value| (value, value));
        let (low, high) = ends.reduce(|all, next| (all.0.min(next.0), all.1.max(next.1)))?;
        if high - low >= finest_step(format) {
            return Some(Self { low, high, format });
        }
        let margin = if format == Format::Date { DAY } else { (high.abs() * 0.1).max(0.01) };
        let margin = margin.max(finest_step(format));
        let floor = if low >= 0.0 && format != Format::Date { 0.0 } else { f64::MIN };
        Some(Self { low: (low - margin).max(floor), high: high + margin, format })
    }

    /// Widened to end on ticks.
    pub(super) fn rounded(self) -> Self {
        let widen = |scale: Self| {
            let step = scale.step();
            let low = (scale.low / step + 1e-9).floor() * step;
            let high = (scale.high / step - 1e-9).ceil() * step;
            Self { low, high, ..scale }
        };
        // The wider scale may take a longer step.
        widen(widen(self))
    }

    /// Widened at both ends by a share of its length.
    pub(super) fn padded(self, share: f64) -> Self {
        let margin = (self.high - self.low) * share;
        Self { low: self.low - margin, high: self.high + margin, ..self }
    }

    /// Where a value lies, from 0 to 1.
    pub(super) fn share(self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    pub(super) fn holds(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub(super) fn ticks(self, language: Language) -> Vec<Tick> {
        if self.format == Format::Date {
            return self.date_ticks(language);
        }
        let step = self.step();
        let first = (self.low / step - 1e-9).ceil();
        let values = (0..=MOST_STEPS as u8 + 1).map(|count| (first + f64::from(count)) * step);
        // Adding zero turns a negative zero into a plain one.
        let label = |value: f64| self.format.number(value + 0.0, language);
        values
            .take_while(|value| *value <= self.high + step * 1e-9)
            .map(|value| Tick { value, label: label(value), year: None })
            .collect()
    }

    fn step(self) -> f64 {
        let least = ((self.high - self.low) / (MOST_STEPS + 1.0)).max(finest_step(self.format));
        let power = 10_f64.powf(least.log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|factor| factor * power);
        steps.into_iter().find(|step| *step >= least * (1.0 - 1e-9)).unwrap_or(power * 10.0)
    }

    fn date_ticks(self, language: Language) -> Vec<Tick> {
        let date = |time: f64| DateTime::from_timestamp(time as i64, 0).map(|at| at.date_naive());
        let Some(first) = date((self.low / DAY).ceil() * DAY) else { return Vec::new() };
        let least_days = (self.high - self.low) / DAY / MOST_STEPS;
        let day_step = [1, 2, 3, 7, 14].into_iter().find(|days| *days as f64 >= least_days);
        let dates: Box<dyn Iterator<Item = NaiveDate>> = match day_step {
            Some(step) => {
                let is_early = move |day: &NaiveDate| step >= 7 && day.weekday() != Weekday::Mon;
                Box::new(first.iter_days().skip_while(is_early).step_by(step))
            }
            None => Box::new(month_starts(first, least_days)),
        };
        let mut last_year = None;
        let tick = |day: NaiveDate| {
            let month = text::MONTHS.of(language)[day.month0() as usize];
            let label = day_step.map_or(month.to_owned(), |_| format!("{} {month}", day.day()));
            let is_new_year = last_year.replace(day.year()) != Some(day.year());
            Tick { value: seconds(day), label, year: is_new_year.then_some(day.year()) }
        };
        dates.take_while(|day| seconds(*day) <= self.high).map(tick).collect()
    }
}

/// First days of months from `first` on, about `least_days` apart or more.
fn month_starts(first: NaiveDate, least_days: f64) -> impl Iterator<Item = NaiveDate> {
    let least_months = least_days / 30.5;
    let within_a_year = [1, 2, 3, 6].into_iter().find(|months| f64::from(*months) >= least_months);
    let step = Months::new(within_a_year.unwrap_or((least_months / 12.0).ceil() as u32 * 12));
    std::iter::successors(first.with_ordinal(1), move |day| day.checked_add_months(step))
        .filter(move |day| *day >= first)
}

/// The least difference that a format shows, so that no two ticks read the same.
fn finest_step(format: Format) -> f64 {
    match format {
        Format::Plain | Format::Prose => 1e-4,
        Format::Decimals(places) | Format::Signed(places) => 0.1_f64.powi(places as i32),
        Format::Digits(_) => 1.0,
        Format::Percent | Format::Points => 1e-3,
        Format::Date => DAY,
    }
}
