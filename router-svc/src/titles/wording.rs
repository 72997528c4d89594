//! An alert in words.

use questline_api::Alert;
use questline_core::request::Language;
use questline_core::watch::{Interval, Metric, Quantity, Signal, SignalKind};
use questline_messages::{Format, messages};

messages!(mod text = "alerts");

/// How one metric is written in one language.
pub(super) struct Style {
    pub label: String,
    pub format: Format,
    language: Language,
}

impl Style {
    pub(super) fn of(name: &str, metrics: &[Metric], language: Language) -> Self {
        let metric = metrics.iter().find(|metric| metric.name == name);
        let label = metric.and_then(|metric| metric.labels.get(&language).cloned());
        let format = metric.and_then(|metric| Format::parse(&metric.format));
        Self {
            label: label.unwrap_or_else(|| name.replace('_', " ")),
            format: format.unwrap_or(Format::Plain),
            language,
        }
    }

    fn number(&self, value: f64) -> String {
        self.format.number(value, self.language)
    }

    fn quantity(&self, quantity: &Quantity) -> String {
        let value = self.number(quantity.value());
        let Some([low, high]) = quantity.ends().map(|ends| ends.map(|end| self.number(end))) else {
            return value;
        };
        text::WithInterval { value: &value, low: &low, high: &high }.text(self.language)
    }

    fn difference(&self, Interval { estimate, low, high }: Interval) -> String {
        let is_share = self.format == Format::Percent;
        let format = if is_share { Format::Points } else { Format::Signed(0) };
        let [value, low, high] =
            &[estimate, low, high].map(|end| format.number(end, self.language));
        match is_share {
            true => text::Points { value, low, high }.text(self.language),
            false => text::Difference { value, low, high }.text(self.language),
        }
    }
}

pub(super) fn of_signal(signal: &Signal, metrics: &[Metric], language: Language) -> String {
    let style = Style::of(&signal.metric, metrics, language);
    let label = &style.label;
    let since = &signal.since;
    match &signal.kind {
        SignalKind::Moved { change, segment } => {
            let segment = &match segment {
                Some(segment) => {
                    text::InSegment { field: &segment.field, value: &segment.value }.text(language)
                }
                None => text::EVERYWHERE.get(language).to_owned(),
            };
            let before = &style.number(change.before.estimate);
            let after = &style.number(change.after.estimate);
            let difference = &style.difference(change.difference);
            text::Moved { label, before, after, difference, since, segment }.text(language)
        }
        SignalKind::Limit { value, limit } => {
            let limit = &style.number(*limit);
            let is_of_a_week = value.ends().is_some();
            let value = &style.quantity(value);
            match is_of_a_week {
                true => text::WeekPastLimit { label, value, limit, since }.text(language),
                false => text::PastLimit { label, value, limit, since }.text(language),
            }
        }
        SignalKind::Collapsed { count, usual } => {
            let [count, usual] = &[count, usual].map(|count| style.number(*count as f64));
            text::Collapsed { label, count, usual, since }.text(language)
        }
        SignalKind::Stopped => text::Stopped { since }.text(language),
        SignalKind::Unreadable { files, cause } => text::Unreadable { files, cause }.text(language),
        SignalKind::Failed { cause } => text::Failed { cause }.text(language),
        SignalKind::Verdict { was, now } => text::Verdict { was, now }.text(language),
    }
}

/// What people are told when an alert is raised, or ends.
pub(super) fn of_notice(alert: &Alert, is_start: bool, language: Language) -> String {
    let alert_text = &alert.text;
    match (is_start, alert.outdated) {
        (true, _) => alert.text.clone(),
        (false, true) => text::Outdated { alert: alert_text }.text(language),
        (false, false) => text::Ended { alert: alert_text }.text(language),
    }
}

/// Where to read more, when there is no address to give.
pub(super) fn how_to_see(language: Language) -> &'static str {
    text::HOW_TO_SEE.get(language)
}
