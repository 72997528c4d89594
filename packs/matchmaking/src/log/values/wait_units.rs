//! The unit of a wait column.

use crate::log::columns::finder::Columns;
use crate::log::columns::keys::key;
use crate::log::columns::vocabulary;
use crate::log::summary::ReadSummary;
use crate::log::warning::Warning;

/// A spreadsheet keeps a duration in days, and a server often in milliseconds. Read as seconds, the typical wait
/// then falls outside this range.
const PLAUSIBLE_SECONDS: std::ops::Range<f32> = 0.05..1_800.0;

/// The unit in seconds, if `--map` or the column's name gives one.
pub(crate) fn stated(columns: &Columns<'_>, name: &str) -> Option<f64> {
    columns.options.wait_unit.or_else(|| named(name))
}

/// The unit in seconds, if a column's name gives one.
pub(crate) fn named(name: &str) -> Option<f64> {
    let is_marked = ["_s", " s", "(s)"].iter().any(|mark| name.ends_with(mark));
    let name = key(name);
    let units: [(&str, &[&str], f64); 3] = [
        ("millis", &["ms"], 1e-3),
        ("minutes", &["min", "mins"], 60.0),
        ("seconds", &["sec", "secs"], 1.0),
    ];
    let named = units.into_iter().find(|(word, endings, _)| {
        name.contains(word) || endings.iter().any(|ending| name.ends_with(ending))
    });
    named.map(|(.., seconds)| seconds).or(is_marked.then_some(1.0))
}

/// Empties waits that have no stated unit and make no sense as seconds.
pub(crate) fn screen(columns: &Columns<'_>, waits: &mut Vec<f32>, summary: &mut ReadSummary) {
    let column = summary.columns.get(vocabulary::WAIT.name).and_then(|names| names.first());
    let Some(column) = column.filter(|name| stated(columns, name).is_none()) else { return };
    let is_clock_time = |index| columns.mostly(index, |text| text.contains([':', 's']));
    if columns.table.header.iter().position(|name| name == column).is_some_and(is_clock_time) {
        return;
    }
    let sample = waits.iter().step_by(waits.len() / 10_000 + 1);
    let mut positive: Vec<f32> = sample.copied().filter(|&wait| wait > 0.0).collect();
    positive.sort_by(f32::total_cmp);
    if positive.get(positive.len() / 2).is_some_and(|median| !PLAUSIBLE_SECONDS.contains(median)) {
        summary.warnings.push(Warning::UnclearWaitUnit { column: column.clone() });
        waits.clear();
    }
}
