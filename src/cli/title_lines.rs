//! Titles as lines of a terminal.

use chrono::DateTime;
use questline_api::{
    Alert, Check, Decision, FileStatus, MarkView, TitleCard, TitleFile, TitleView,
};
use questline_core::request::Language;
use questline_core::watch::Metric;
use questline_messages::Format;

use super::output;
use crate::Error;

const DAYS_SHOWN: usize = 7;
const FLAGS_SHOWN: usize = 20;

pub(super) fn print(lines: Vec<String>) -> Result<(), Error> {
    lines.iter().try_for_each(|line| output::line(line).map(drop))
}

fn number(metric: &Metric, value: f64) -> String {
    Format::parse(&metric.format).unwrap_or(Format::Plain).number(value, Language::En)
}

fn of_alert(alert: &Alert) -> String {
    let undelivered = alert.undelivered.as_ref().map(|why| format!(" (Not sent: {why}.)"));
    format!("  ALERT {}{}", alert.text, undelivered.unwrap_or_default())
}

pub(super) fn of_file(file: &TitleFile) -> String {
    let state = match file.status {
        FileStatus::Waiting => "waits for the next run",
        FileStatus::Read => "is read already",
        FileStatus::Copy => "is a copy of another file",
        FileStatus::Expired => "is older than the window",
        FileStatus::Refused => "cannot be read",
    };
    format!("{} {state}.", file.file.name)
}

pub(super) fn of_card(card: &TitleCard) -> Vec<String> {
    let figure = card
        .metric
        .as_ref()
        .zip(card.value)
        .map(|(metric, value)| format!("{} {}", metric.name, number(metric, value)));
    let newest = card.recent.last().map(|(date, _)| date.to_string());
    let verdict = card.verdict.as_deref().unwrap_or("no report yet");
    let first = format!(
        "{:24}  {verdict:24}  {:10}  {}",
        card.name,
        newest.unwrap_or_default(),
        figure.unwrap_or_default()
    );
    [first].into_iter().chain(card.alerts.iter().map(of_alert)).collect()
}

pub(super) fn of_check(name: &str, check: &Check) -> Vec<String> {
    let first = match (&check.error, &check.run_id) {
        (Some(_), _) => format!("{name}: failed."),
        (None, Some(run)) => {
            format!("{name}: analysed, in run {run}. New files: {}.", check.new_files)
        }
        (None, None) if check.at == 0 => format!("{name}: not due."),
        (None, None) => format!("{name}: nothing new."),
    };
    let ended = check.ended.iter().map(|alert| format!("  ENDED {}", alert.text));
    [first].into_iter().chain(ended).chain(check.alerts.iter().map(of_alert)).collect()
}

pub(super) fn of_title(title: &TitleView) -> Vec<String> {
    let mut lines =
        vec![format!("{}: {}", title.name, title.verdict.as_deref().unwrap_or("no report yet"))];
    lines.extend(title.alerts.iter().map(of_alert));
    lines.extend(title.answer.clone());
    lines.extend(title.limitations.iter().map(|text| format!("LIMITATION {text}")));
    lines.extend(
        title
            .definition
            .sources
            .iter()
            .map(|source| format!("Pulls {} from {}", source.role, source.path)),
    );
    let next_run = title.next_run.and_then(|time| DateTime::from_timestamp_millis(time as i64));
    lines.extend(next_run.map(|time| format!("Next run: {}", time.format("%F %R UTC"))));
    lines.extend(of_history(title));
    lines.extend(title.marks.iter().flat_map(|mark| of_mark(mark, &title.metrics)));
    let open = title.flags.iter().filter(|known| known.decision == Decision::Open);
    for known in open.clone().take(FLAGS_SHOWN) {
        lines.push(format!(
            "Flagged{}: {} ({})",
            if known.new { ", new" } else { "" },
            known.flag.account,
            known.flag.kind
        ));
    }
    let hidden = open.count().saturating_sub(FLAGS_SHOWN);
    lines.extend((hidden > 0).then(|| format!("And {hidden} more flags, which --json lists.")));
    let in_use = title.files.iter().filter(|file| file.status == FileStatus::Read).count();
    lines.push(format!("Files in use: {in_use}."));
    for file in title
        .files
        .iter()
        .filter(|file| matches!(file.status, FileStatus::Waiting | FileStatus::Refused))
    {
        lines.push(
            file.cause.as_ref().map_or_else(|| of_file(file), |cause| format!("Left out: {cause}")),
        );
    }
    lines
}

fn of_history(title: &TitleView) -> Vec<String> {
    let days = &title.history[title.history.len().saturating_sub(DAYS_SHOWN)..];
    let mut lines: Vec<_> = ["date      ".to_owned()]
        .into_iter()
        .chain(days.iter().map(|day| day.date.to_string()))
        .collect();
    for metric in title
        .metrics
        .iter()
        .filter(|metric| days.iter().any(|day| day.figures.contains_key(&*metric.name)))
    {
        let cells = days
            .iter()
            .map(|day| day.figures.get(&*metric.name).map(|figure| number(metric, figure.value())));
        let width = metric.name.len();
        for (line, cell) in
            lines.iter_mut().zip([Some(metric.name.to_string())].into_iter().chain(cells))
        {
            *line += &format!("  {:>width$}", cell.unwrap_or_default());
        }
    }
    lines.retain(|_| !days.is_empty());
    lines
}

fn of_mark(mark: &MarkView, metrics: &[Metric]) -> Vec<String> {
    let Some(comparison) = &mark.comparison else {
        return vec![format!(
            "Mark {} {}: no run has had matches on both sides of it.",
            mark.date, mark.label
        )];
    };
    let line = |metric: &Metric| {
        let change = comparison.metrics.get(&*metric.name)?;
        let [before, after] =
            [change.before, change.after].map(|side| number(metric, side.estimate));
        let is_clear = !(change.difference.low..=change.difference.high).contains(&0.0);
        let verdict = if is_clear { "a clear change" } else { "no clear change" };
        Some(format!("  {}: from {before} to {after}, {verdict}", metric.name))
    };
    [format!("Mark {} {}", mark.date, mark.label)]
        .into_iter()
        .chain(metrics.iter().filter_map(line))
        .collect()
}
