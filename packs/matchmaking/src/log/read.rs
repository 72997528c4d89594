//! The steps from files to a log or to tickets.

use std::collections::BTreeMap;

use questline_core::monitor::Monitor;
use questline_input::Jq;
use questline_input::table::Fault;

use crate::log::assembly;
use crate::log::checks::{leaks, places};
use crate::log::columns::finder::{Columns, shorten};
use crate::log::columns::kinds::Measure;
use crate::log::columns::vocabulary;
use crate::log::error::ReadError;
use crate::log::joining::{Joiner, SameId};
use crate::log::layouts::{match_rows, player_rows, sides, ticket_rows};
use crate::log::options::{FileKind, Options};
use crate::log::raw_log::{NONE, RawLog};
use crate::log::source::part::OpenPart;
use crate::log::source::table::{Scanning, Table};
use crate::log::source::upload::{Groups, Upload};
use crate::log::summary::ReadSummary;
use crate::log::values::wait_units;
use crate::log::warning::Warning;
use crate::match_log::MatchLog;
use crate::tickets::Tickets;

/// Reads a match log from one file. The content tells the format, and `name` is for messages.
#[cfg(test)]
pub(crate) fn read_matches(
    file: std::fs::File,
    name: &str,
    map: &BTreeMap<String, String>,
    monitor: &dyn Monitor,
) -> Result<(MatchLog, ReadSummary), ReadError> {
    read_log(Upload::of_one(file, name, map), monitor)
}

/// Reads one match log from all of an upload's files.
pub(crate) fn read_log(
    upload: Upload<'_>,
    monitor: &dyn Monitor,
) -> Result<(MatchLog, ReadSummary), ReadError> {
    let name = upload.name();
    let read = || {
        let reader = Reader::new(upload, FileKind::Matches, monitor)?;
        let (log, summary) = reader.log(false)?;
        // A spreadsheet's sort by falling date leaves each day in order, which only the ratings show.
        let runs_backwards =
            |warning: &Warning| matches!(warning, Warning::RatingsRunBackwards { .. });
        if summary.warnings.contains(&Warning::NewestFirst)
            && summary.warnings.iter().any(runs_backwards)
        {
            drop(log);
            return reader.log(true);
        }
        Ok((log, summary))
    };
    read().map_err(|fault| ReadError::new(fault, &name))
}

/// Reads queue tickets. Of the upload's map, it takes the `tickets.FIELD` pairs and the options.
pub(crate) fn read_tickets(
    upload: Upload<'_>,
    monitor: &dyn Monitor,
) -> Result<(Tickets, ReadSummary), ReadError> {
    let name = upload.name();
    let tickets =
        Reader::new(upload, FileKind::Tickets, monitor).and_then(|reader| reader.tickets());
    tickets.map_err(|fault| ReadError::new(fault, &name))
}

/// The matches of one file of a folder, not yet screened.
pub(super) fn read_one_log(upload: Upload<'_>, monitor: &dyn Monitor) -> Result<RawLog, Fault> {
    Reader::new(upload, FileKind::Matches, monitor)?.within_folder().raw_log()
}

/// The tickets of one file of a folder.
pub(super) fn read_one_of_tickets(
    upload: Upload<'_>,
    monitor: &dyn Monitor,
) -> Result<(Tickets, ReadSummary), Fault> {
    Reader::new(upload, FileKind::Tickets, monitor)?.within_folder().tickets()
}

/// Reads a table by its columns. The flag says whether the table may well be something else that lay beside the log.
type ReadTable<T> = fn(&mut Columns<'_>, bool) -> Result<T, Fault>;

struct Reader<'a> {
    map: &'a BTreeMap<String, String>,
    kind: FileKind,
    groups: Groups,
    jq: Option<Jq>,
    row_limit: u64,
    monitor: &'a dyn Monitor,
}

impl<'a> Reader<'a> {
    fn new(upload: Upload<'a>, kind: FileKind, monitor: &'a dyn Monitor) -> Result<Self, Fault> {
        let map = upload.map;
        let row_limit = upload.row_limit.unwrap_or(u64::MAX);
        let options = Options::parse(map, kind)?;
        let jq = options.jq.as_deref().map(Jq::compile).transpose()?;
        let mut groups = upload.into_groups(&options, monitor)?;
        if groups.alike.is_empty() {
            return Err(match groups.unreadable.drain(..).next() {
                Some((_, fault)) => fault,
                None => "there is no file with data in it".to_owned().into(),
            });
        }
        Ok(Self { map, kind, groups, jq, row_limit, monitor })
    }

    /// Lets the `key=value` folders in a file's name count as its columns.
    fn within_folder(mut self) -> Self {
        self.groups.alike.iter_mut().flatten().for_each(|open| open.part.is_inner = true);
        self
    }

    fn log(&self, keeps_ties: bool) -> Result<(MatchLog, ReadSummary), Fault> {
        assembly::assemble(RawLog { keeps_ties, ..self.raw_log()? }, self.monitor)
    }

    fn raw_log(&self) -> Result<RawLog, Fault> {
        let (groups, skipped) = self.each_group(read_raw)?;
        let mut joiner = Joiner::new(SameId::Copy);
        for group in groups {
            joiner.add(group)?;
        }
        let mut raw = joiner.finish();
        self.describe(&mut raw.summary, &skipped);
        Ok(raw)
    }

    fn tickets(&self) -> Result<(Tickets, ReadSummary), Fault> {
        let (mut groups, skipped) = self.each_group(|columns, _| ticket_rows::read(columns))?;
        if groups.len() > 1 {
            let problem = "files of tickets must share one format and the same columns";
            return Err(problem.to_owned().into());
        }
        let (tickets, mut summary) = groups.remove(0);
        self.describe(&mut summary, &skipped);
        Ok((tickets, summary))
    }

    fn describe(&self, summary: &mut ReadSummary, skipped: &[&str]) {
        summary.query.clone_from(&self.groups.query);
        summary.is_cut_short |= self.groups.is_cut_short || summary.rows >= self.row_limit;
        if !skipped.is_empty() {
            let names: Vec<_> = skipped.iter().take(5).map(|name| last_of_path(name)).collect();
            summary.warnings.push(Warning::FilesSkipped {
                files: skipped.len() as u64,
                names: names.join(", "),
            });
        }
    }

    /// Reads each group, and names the files that hold something else. At least one group is read.
    fn each_group<T>(&self, read: ReadTable<T>) -> Result<(Vec<T>, Vec<&str>), Fault> {
        let mut results = Vec::new();
        let mut skipped: Vec<_> =
            self.groups.unreadable.iter().map(|(name, _)| name.as_str()).collect();
        let mut refusals = Vec::new();
        for parts in &self.groups.alike {
            let may_be_other = parts[0].part.is_inner && self.groups.alike.len() > 1;
            match self
                .read_group(parts, may_be_other, read)
                .map_err(|fault| fault.in_file(&parts[0].part.name))
            {
                Ok(result) => results.push(result),
                // A fault in a row is a fault in a log, since its columns were found.
                Err(fault @ Fault::Bad { row: None, .. }) if may_be_other => {
                    skipped.extend(parts.iter().map(|part| part.part.name.as_str()));
                    let known =
                        parts[0].header.iter().filter(|name| vocabulary::is_known(name)).count();
                    refusals.push((std::cmp::Reverse((known, parts.len())), fault));
                }
                Err(fault) => return Err(fault),
            }
        }
        match refusals.into_iter().min_by_key(|(likeness, _)| *likeness) {
            Some((_, fault)) if results.is_empty() => Err(fault),
            _ => Ok((results, skipped)),
        }
    }

    fn read_group<T>(
        &self,
        parts: &[OpenPart],
        may_be_other: bool,
        read: ReadTable<T>,
    ) -> Result<T, Fault> {
        let scanning =
            Scanning { jq: self.jq.as_ref(), row_limit: self.row_limit, monitor: self.monitor };
        let mut table = Table::open(parts.to_vec(), scanning)?;
        let options = Options::parse(self.map, self.kind)?;
        // A map that names the file's own nested columns was written to read it without a preset.
        if table.preset().is_some()
            && options.preset.is_none()
            && Columns::new(&table, &options).is_err()
        {
            let plain = parts.iter().cloned().map(OpenPart::without_preset).collect();
            table = Table::open(plain, scanning)?;
        }
        let read_table = |table: &Table<'_>| {
            let options = Options::with_defaults(self.map, self.kind, table.default_map())?;
            read(&mut Columns::new(table, &options)?, may_be_other)
        };
        let first_result = read_table(&table)?;
        // Records may bring in a field long after the rows that the columns were chosen from.
        if !table.adopt_new_columns() {
            return Ok(first_result);
        }
        drop(first_result);
        read_table(&table)
    }
}

fn last_of_path(name: &str) -> String {
    shorten(name.split_once('/').map_or(name, |(_, inner)| inner))
}

fn read_raw(columns: &mut Columns<'_>, may_be_other: bool) -> Result<RawLog, Fault> {
    let mut raw = read_layout(columns)?;
    // A list of players has an `id`, a `name` and perhaps a `rank` too.
    if may_be_other && raw.seats.len() <= raw.matches.len() {
        return Err(format!("no match has two players. {}", raw.summary.how_read()).into());
    }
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
