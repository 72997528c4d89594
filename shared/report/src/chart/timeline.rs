//! One figure, day by day.

use chrono::NaiveDate;
use questline_messages::{Format, Language};

use super::scale::{DAY, seconds};
use super::{Axis, Guide, Plot, Point, Series, Shape, Zone, text};

/// A figure on one day.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DayValue {
    /// The day.
    pub day: NaiveDate,
    /// The estimate. One that is not finite leaves a gap.
    pub value: f64,
    /// The ends of its 95% interval.
    pub interval: Option<[f64; 2]>,
}

/// One figure over time. Days that do not follow each other are not joined.
#[derive(Debug, Clone, Copy)]
pub struct Timeline<'a> {
    /// The chart's accessible name. It is not drawn.
    pub label: &'a str,
    /// How the values are written.
    pub format: Format,
    /// In any order.
    pub days: &'a [DayValue],
    /// Dates to mark, with their labels. Those before the first day or after the last are left out.
    pub marks: &'a [(NaiveDate, String)],
    /// Drawn as a dashed line.
    pub limit: Option<f64>,
    /// The first and last day of each alert, which is hatched.
    pub alerts: &'a [[NaiveDate; 2]],
}

impl Timeline<'_> {
    /// A line in its interval's band, with axes and a key. It fills the width that it is given.
    pub fn html(&self, language: Language) -> String {
        self.plot(language).html(language)
    }

    /// A small SVG with no axes, 120 by 32 pixels unless CSS sets its width.
    pub fn sparkline(&self) -> String {
        self.plot(Language::default()).sparkline()
    }

    fn plot(&self, language: Language) -> Plot {
        let point = |day: &DayValue| Point {
            x: seconds(day.day),
            y: day.value,
            interval: day.interval,
            ..Point::default()
        };
        let points = self.days.iter().map(point).collect();
        let mark = |(day, label): &(NaiveDate, String)| Guide {
            at: seconds(*day),
            label: if label.is_empty() { day.to_string() } else { label.clone() },
        };
        let limit = |at| Guide { at, label: text::LIMIT.get(language).to_owned() };
        let alert = |[first, last]: &[NaiveDate; 2]| Zone {
            ends: [seconds(*first) - DAY / 2.0, seconds(*last) + DAY / 2.0],
            label: text::ALERT.get(language).to_owned(),
        };
        let shape = Shape::Line { longest_step: DAY };
        Plot {
            series: vec![Series { name: String::new(), shape, points }],
            marks: self.marks.iter().map(mark).collect(),
            limits: self.limit.map(limit).into_iter().collect(),
            zones: self.alerts.iter().map(alert).collect(),
            ..Plot::new(self.label, Axis::new("", Format::Date), Axis::new("", self.format))
        }
    }
}
