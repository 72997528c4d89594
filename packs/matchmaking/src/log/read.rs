//! The steps from a file to a log or to tickets.

use std::collections::BTreeMap;
use std::fs::File;

use questline_core::monitor::Monitor;
use questline_input::table::Fault;

use crate::log::assembly;
use crate::log::checks::{leaks, places};
use crate::log::columns::finder::Columns;
use crate::log::error::ReadError;
use crate::log::layouts::{match_rows, player_rows, sides, ticket_rows};
use crate::log::options::{FileKind, Options};
use crate::log::raw_log::{Measure, NONE, RawLog};
use crate::log::source::table::Table;
use crate::log::summary::ReadSummary;
use crate::log::values::wait_units;
use crate::log::warning::Warning;
use crate::match_log::MatchLog;
use crate::tickets::Tickets;

/// Reads a match log. The content tells the format, and `name` is for messages. `map` holds the `--map` pairs.
pub(crate) fn read_matches(
    file: File,
    name: &str,
    map: &BTreeMap<String, String>,
    monitor: &dyn Monitor,
) -> Result<(MatchLog, ReadSummary), ReadError> {
    let read = |keeps_ties| {
        read_table(&file, map, FileKind::Matches, monitor, read_raw)
            .and_then(|raw| assembly::assemble(RawLog { keeps_ties, ..raw }, monitor))
            .map_err(|fault| ReadError::new(fault, name))
    };
    let (log, summary) = read(false)?;
    // A spreadsheet's sort by falling date leaves each day in order, which only the ratings show.
    let runs_backwards = |warning: &Warning| matches!(warning, Warning::RatingsRunBackwards { .. });
    if summary.warnings.contains(&Warning::NewestFirst)
        && summary.warnings.iter().any(runs_backwards)
    {
        drop(log);
        return read(true);
    }
    Ok((log, summary))
}

/// Reads queue tickets. Of `map`, it takes the `tickets.FIELD` pairs and the options.
pub(crate) fn read_tickets(
    file: File,
    name: &str,
    map: &BTreeMap<String, String>,
    monitor: &dyn Monitor,
) -> Result<(Tickets, ReadSummary), ReadError> {
    read_table(&file, map, FileKind::Tickets, monitor, ticket_rows::read)
        .map_err(|fault| ReadError::new(fault, name))
}

fn read_table<T>(
    file: &File,
    map: &BTreeMap<String, String>,
    kind: FileKind,
    monitor: &dyn Monitor,
    read: fn(&mut Columns<'_>) -> Result<T, Fault>,
) -> Result<T, Fault> {
    let options = Options::parse(map, kind)?;
    let mut table = Table::open(file, &options, monitor)?;
    let first_result = read(&mut Columns::new(&table, &options)?)?;
    // Nested records may bring in a field long after the rows that the columns were chosen from.
    if !table.adopt_new_columns() {
        return Ok(first_result);
    }
    drop(first_result);
    read(&mut Columns::new(&table, &options)?)
}

fn read_raw(columns: &mut Columns<'_>) -> Result<RawLog, Fault> {
    let mut raw = read_layout(columns)?;
    places::check(columns, &mut raw)?;
    let waits = &mut raw.details.measures[Measure::Wait as usize];
    wait_units::screen(columns, waits, &mut raw.summary);
    raw.ratings_claim_pre_match = leaks::claims_pre_match(columns, &raw.summary);
    if let Some(name) = &columns.options.anonymous {
        let shared = raw.players.intern(name);
        for seat in raw.seats.iter_mut().filter(|seat| seat.player == shared) {
            seat.player = NONE;
        }
    }
    Ok(raw)
}

fn read_layout(columns: &mut Columns<'_>) -> Result<RawLog, Fault> {
    if let Some(sides) = sides::mapped(columns)? {
        return match_rows::read(columns, vec![sides]);
    }
    let pairings = sides::recognised(columns);
    if pairings.is_empty() || player_rows::is_mapped(columns) || player_rows::is_likely(columns) {
        return player_rows::read(columns);
    }
    match_rows::read(columns, pairings)
}
