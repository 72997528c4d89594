use chrono::{Days, NaiveDate};
use questline_messages::{Format, Language};

use super::scale::Scale;
use super::{DayValue, Timeline};

fn date(number: u64) -> NaiveDate {
    NaiveDate::from_ymd_opt(2025, 3, 1).unwrap() + Days::new(number)
}

fn days(numbers: impl IntoIterator<Item = u64>) -> Vec<DayValue> {
    let day = |number| {
        let value = 0.2 + (number as f64).sin() / 20.0;
        DayValue { day: date(number), value, interval: Some([value - 0.03, value + 0.03]) }
    };
    numbers.into_iter().map(day).collect()
}

fn timeline(days: &[DayValue]) -> Timeline<'_> {
    Timeline { label: "Share", format: Format::Percent, days, marks: &[], limit: None, alerts: &[] }
}

#[test]
fn a_timeline_takes_any_number_of_days() {
    for count in [0, 1, 2, 30, 2000] {
        let days = days(0..count);
        for drawn in [timeline(&days).html(Language::Vi), timeline(&days).sparkline()] {
            assert!(drawn.contains(r#"role="img" aria-label="Share"#), "{drawn}");
            assert!(!drawn.contains("NaN") && !drawn.contains("inf") && drawn.len() < 100_000);
            assert_eq!(drawn.matches("<polyline").count(), usize::from(count > 1));
        }
    }
}

#[test]
fn gaps_are_not_joined() {
    let mut days = days([9, 0, 1, 2, 3, 4, 7, 8]);
    days[3].value = f64::NAN;
    assert_eq!(timeline(&days).html(Language::En).matches("<polyline").count(), 3);
}

#[test]
fn users_text_stays_text_and_every_mark_is_named() {
    let days = days(0..30);
    let marks: Vec<_> = (0..9).map(|number| (date(number), format!("<b>patch {number}"))).collect();
    let alerts = [[date(3), date(5)], [date(9), date(9)]];
    let chart = Timeline {
        label: "\"><b>",
        marks: &marks,
        limit: Some(0.5),
        alerts: &alerts,
        ..timeline(&days)
    };
    let html = chart.html(Language::En);
    assert!(!html.contains("<b>") && !chart.sparkline().contains("<b>"));
    assert!((0..9).all(|number| html.contains(&format!("patch {number}: {}", date(number)))));
    assert!(html.contains("Limit: 50%") && html.matches("Alert").count() == 1);
}

#[test]
fn ticks_are_few_and_differ() {
    let formats = [Format::Percent, Format::Decimals(0), Format::Plain, Format::Date];
    let ranges = [[0.0, 0.0], [0.2, 0.2001], [-3.0, 7.0], [5.0, 5.0], [0.0, 4e6], [1e9, 1.9e9]];
    for (format, range) in
        formats.into_iter().flat_map(|format| ranges.map(|range| (format, range)))
    {
        let ticks = Scale::over(range, format).unwrap().rounded().ticks(Language::En);
        let mut labels: Vec<_> = ticks.iter().map(|tick| (&tick.label, tick.year)).collect();
        labels.dedup();
        assert!((2..=7).contains(&labels.len()) && labels.len() == ticks.len(), "{labels:?}");
    }
}
