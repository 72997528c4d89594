//! Reads match logs and queue tickets from the files that people have.
//!
//! `table` turns any format into rows of text. `player_rows` or `match_rows` recognises the columns and fills a
//! `draft`. `screening` sorts it and counts out what cannot be used, `assembly` builds the log, and `leaks` guards it.

mod assembly;
mod cells;
mod columns;
mod details;
mod draft;
mod error;
mod leaks;
mod match_rows;
mod options;
mod order;
mod places;
mod player_names;
mod player_results;
mod player_rows;
mod repeats;
mod rosters;
mod screening;
mod shared_ids;
mod side_names;
mod side_results;
mod sides;
mod summary;
mod table;
#[cfg(test)]
mod tests;
mod ticket_rows;
mod times;
mod vocabulary;
mod wait_units;
mod warning;
mod winner_column;

use std::collections::BTreeMap;
use std::fs::File;

use questline_core::monitor::Monitor;

use self::columns::Columns;
use self::draft::{Draft, Measure, NONE};
use self::error::Fault;
pub(crate) use self::error::ReadError;
use self::options::{FileKind, Options};
pub(crate) use self::summary::Reading;
use self::table::Table;
use self::warning::Warning;
use crate::match_log::MatchLog;
use crate::tickets::Tickets;

/// Reads a match log. The content tells the format, and `name` is for messages. `map` holds the `--map` pairs.
pub(crate) fn read_matches(
    file: File,
    name: &str,
    map: &BTreeMap<String, String>,
    monitor: &dyn Monitor,
) -> Result<(MatchLog, Reading), ReadError> {
    let read = |keeps_ties| {
        read_table(&file, map, FileKind::Matches, monitor, draft_matches)
            .and_then(|draft| assembly::assemble(Draft { keeps_ties, ..draft }, monitor))
            .map_err(|fault| fault.in_file(name))
    };
    let (log, reading) = read(false)?;
    // A spreadsheet's sort by falling date leaves each day in order, which only the ratings show.
    let runs_backwards = |warning: &Warning| matches!(warning, Warning::RatingsRunBackwards { .. });
    if reading.warnings.contains(&Warning::NewestFirst)
        && reading.warnings.iter().any(runs_backwards)
    {
        drop(log);
        return read(true);
    }
    Ok((log, reading))
}

/// Reads queue tickets. Of `map`, it takes the `tickets.FIELD` pairs and the options.
pub(crate) fn read_tickets(
    file: File,
    name: &str,
    map: &BTreeMap<String, String>,
    monitor: &dyn Monitor,
) -> Result<(Tickets, Reading), ReadError> {
    read_table(&file, map, FileKind::Tickets, monitor, ticket_rows::read)
        .map_err(|fault| fault.in_file(name))
}

/// Whether a batch over a folder should take this file for a match log.
pub fn is_log_file_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let extension =
        name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.').map(|(_, extension)| extension);
    !name.starts_with(['.', '~'])
        && matches!(extension, Some("csv" | "tsv" | "json" | "jsonl" | "ndjson" | "parquet"))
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
    let first_reading = read(&mut Columns::new(&table, &options)?)?;
    // Nested records may bring in a field long after the rows that the columns were chosen from.
    if !table.adopt_new_columns() {
        return Ok(first_reading);
    }
    drop(first_reading);
    read(&mut Columns::new(&table, &options)?)
}

fn draft_matches(columns: &mut Columns<'_>) -> Result<Draft, Fault> {
    let mut draft = read_layout(columns)?;
    places::check(columns, &mut draft)?;
    let waits = &mut draft.details.measures[Measure::Wait as usize];
    wait_units::screen(columns, waits, &mut draft.reading);
    draft.ratings_claim_pre_match = leaks::claims_pre_match(columns, &draft.reading);
    if let Some(name) = &columns.options.anonymous {
        let shared = draft.players.intern(name);
        let seats = draft.seats.iter_mut().filter(|seat| seat.player == shared);
        seats.for_each(|seat| seat.player = NONE);
    }
    Ok(draft)
}

fn read_layout(columns: &mut Columns<'_>) -> Result<Draft, Fault> {
    if let Some(sides) = sides::mapped(columns)? {
        return match_rows::read(columns, vec![sides]);
    }
    let pairings = sides::recognised(columns);
    if pairings.is_empty() || player_rows::is_mapped(columns) || player_rows::is_likely(columns) {
        return player_rows::read(columns);
    }
    match_rows::read(columns, pairings)
}
