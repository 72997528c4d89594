//! Parts of one shape as a header and rows of text, whatever their format.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};

use csv::StringRecord;
use questline_core::monitor::Monitor;
use questline_input::Jq;
use questline_input::table::{Fault, PartKind, Row, Visit};
use serde_json::Value;

use crate::log::columns::keys::is_one_of;
use crate::log::columns::vocabulary;
use crate::log::source::nested::Flattener;
use crate::log::source::part::OpenPart;
use crate::log::source::presets::Preset;
use crate::log::source::row_limit::{MAX_ROWS, RowLimit, ScanPart, too_many_rows};
use crate::log::summary::Format;

/// A column of our own, for files that each hold one match and do not name it.
pub(crate) const FILE_NAME: &str = "(file name)";
/// Progress and the limit on rows are looked at this often.
const ROWS_A_LOOK: u64 = 4_096;
/// Columns and spellings are recognised from this many leading rows.
const SAMPLE_ROWS: usize = 2_000;
const MAX_SAMPLE_BYTES: usize = 32 << 20;

/// How every table of one upload is read.
#[derive(Clone, Copy)]
pub(crate) struct Scanning<'a> {
    pub(crate) jq: Option<&'a Jq>,
    /// Reading stops after this many rows, for a quick look.
    pub(crate) row_limit: u64,
    pub(crate) monitor: &'a dyn Monitor,
}

pub(crate) struct Table<'a> {
    pub(crate) header: Vec<String>,
    pub(crate) format: Format,
    pub(crate) parts: Vec<OpenPart>,
    pub(crate) scanning: Scanning<'a>,
    sample: Vec<(u64, StringRecord)>,
    /// Records name their columns as they go.
    flattener: Option<Mutex<Flattener>>,
    max_rows: RowLimit,
}

impl<'a> Table<'a> {
    /// `parts` share their header and their preset.
    pub(crate) fn open(parts: Vec<OpenPart>, scanning: Scanning<'a>) -> Result<Self, Fault> {
        let format = parts[0].format;
        let mut table = Self {
            header: Vec::new(),
            format,
            parts,
            scanning,
            sample: Vec::new(),
            flattener: None,
            max_rows: RowLimit::new(MAX_ROWS),
        };
        if table.parts[0].header.is_empty() || table.is_reshaped() {
            table.flattener = Some(Mutex::default());
        } else {
            let mut header = table.parts[0].header.clone();
            header.extend(
                table.constants(&table.parts[0]).into_iter().map(|(name, _)| name.to_owned()),
            );
            table.header = header;
        }
        table.sample = table.leading_rows()?;
        table.adopt_new_columns();
        if table.sample.is_empty() {
            return Err("the file has no rows of data".to_owned().into());
        }
        Ok(table)
    }

    pub(crate) fn preset(&self) -> Option<&Preset> {
        self.parts[0].preset.as_deref()
    }

    /// Whether the rows come out of jq, so that a column with a field's own name is meant as that field.
    fn is_reshaped(&self) -> bool {
        self.scanning.jq.is_some() || self.preset().is_some_and(Preset::reshapes)
    }

    /// What `--map` is taken to say where the user's does not.
    pub(crate) fn default_map(&self) -> BTreeMap<String, String> {
        let mut map = BTreeMap::new();
        if self.is_reshaped() {
            // A mapped score would decide the match, and a mapped status would hide the other marks.
            let is_found_anyway = |name| {
                [vocabulary::SCORE.name, vocabulary::STATUS.name, vocabulary::STATS.name]
                    .contains(&name)
            };
            for field in
                vocabulary::MATCH_FIELDS.iter().filter(|field| !is_found_anyway(field.name))
            {
                if self.header.iter().any(|name| name == field.name) {
                    map.insert(field.name.to_owned(), field.name.to_owned());
                }
            }
        }
        map.extend(self.preset().map(|preset| preset.map.clone()).unwrap_or_default());
        map
    }

    /// Whether the parts must be read one after another.
    pub(crate) fn holds_records(&self) -> bool {
        self.flattener.is_some()
    }

    pub(crate) fn flattener(&self) -> Option<MutexGuard<'_, Flattener>> {
        self.flattener
            .as_ref()
            .map(|flattener| flattener.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The columns that a part's name gives to each of its rows.
    fn constants<'b>(&self, part: &'b OpenPart) -> Vec<(&'b str, &'b str)> {
        let mut constants = part.partitions();
        for (_, value) in &mut constants {
            if *value == "__HIVE_DEFAULT_PARTITION__" {
                *value = "";
            }
        }
        let are_files = self.parts[0].part.kind != PartKind::Sheet;
        if self.parts.len() > 1 && are_files && !self.holds_records() {
            constants.push((FILE_NAME, &part.part.name));
        }
        constants
    }

    fn leading_rows(&self) -> Result<Vec<(u64, StringRecord)>, Fault> {
        let mut rows = Vec::new();
        let mut bytes = 0;
        self.scan(&mut |row| {
            if !self.is_note(row) {
                bytes += row.cells.as_slice().len();
                rows.push((row.number, row.cells.clone()));
            }
            let enough = rows.len() == SAMPLE_ROWS || bytes > MAX_SAMPLE_BYTES;
            Ok(if enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(rows)
    }

    /// Adds the columns that records have named since the last call. Says whether any may be of use.
    pub(crate) fn adopt_new_columns(&mut self) -> bool {
        let new = self
            .flattener()
            .map(|flattener| flattener.header()[self.header.len()..].to_vec())
            .unwrap_or_default();
        let is_of_use = new.iter().any(|name| vocabulary::is_known(name));
        self.header.extend(new);
        is_of_use
    }

    pub(crate) fn sample(&self) -> impl Iterator<Item = Row<'_>> + Clone {
        self.sample.iter().map(|(number, cells)| Row { number: *number, cells })
    }

    pub(crate) fn sample_values(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.sample().filter_map(move |row| row.value(column))
    }

    /// Whether a row of a spreadsheet is a repeated header, a comment or a total.
    pub(crate) fn is_note(&self, row: Row<'_>) -> bool {
        if self.holds_records() || !self.parts[0].is_delimited() {
            return false;
        }
        let header = &self.parts[0].header;
        let is_header = |(column, name): (usize, &String)| {
            row.cell(column).trim_start_matches('\u{feff}') == name
        };
        let others = || (1..header.len()).map(|column| row.cell(column));
        // A player may be called Total, but then the row names an opponent, a team or a time too.
        let is_total = || {
            others().any(str::is_empty)
                && is_one_of(row.cell(0), &["total", "totals", "grandtotal"])
                && others().all(|cell| {
                    !cell.contains(|letter: char| letter.is_alphabetic() || letter == ':')
                })
        };
        let may_be_total = row.cell(0).starts_with(['t', 'T', 'g', 'G'])
            || !row.cell(0).starts_with(char::is_alphanumeric);
        header.iter().enumerate().all(is_header)
            || (header.len() > 2 && (others().all(str::is_empty) || (may_be_total && is_total())))
    }

    /// Visits the rows of every part, from the first on and past any limit for a quick look.
    pub(crate) fn scan(&self, visit: Visit<'_>) -> Result<(), Fault> {
        for part in &self.parts {
            if self.scan_part(part, visit)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Visits the rows of one part or piece, leaving out empty ones. Says whether the visitor stopped.
    pub(crate) fn scan_part(
        &self,
        part: &OpenPart,
        visit: Visit<'_>,
    ) -> Result<ControlFlow<()>, Fault> {
        let mut rows = 0;
        let mut flow = ControlFlow::Continue(());
        let watched: Visit<'_> = &mut |row| {
            if rows % ROWS_A_LOOK == 0 {
                self.show_progress(part)?;
            }
            rows += 1;
            if rows % ROWS_A_LOOK == 0 {
                self.check_rows(ROWS_A_LOOK)?;
            }
            if rows > MAX_ROWS {
                return Err(Fault::at(row.number, too_many_rows()));
            }
            flow = visit(row)?;
            Ok(flow)
        };
        let outcome = match self.flattener() {
            Some(mut flattener) => self.scan_records(part, &mut flattener, watched),
            None => self.scan_rows(part, watched),
        };
        outcome.map_err(|fault| fault.in_file(&part.part.name))?;
        self.check_rows(rows % ROWS_A_LOOK)?;
        Ok(flow)
    }

    fn check_rows(&self, rows_read: u64) -> Result<(), Fault> {
        // The table's own flattener is in the middle of a record.
        let mut flattener = self.holds_records().then(Flattener::default);
        let scan: ScanPart<'_> = &mut |part, visit| match &mut flattener {
            Some(flattener) => self.scan_records(part, flattener, visit),
            None => part.scan_rows(visit),
        };
        self.max_rows.check(rows_read, &self.parts, scan, self.scanning.monitor)
    }

    fn show_progress(&self, part: &OpenPart) -> Result<(), Fault> {
        let monitor = self.scanning.monitor;
        match &self.parts[..] {
            [only] => {
                monitor.advance("reading", only.part.bytes.progress(), only.part.bytes.size())?
            }
            parts => monitor.advance(
                "reading",
                part.number.into(),
                u64::from(parts[parts.len() - 1].number) + 1,
            )?,
        }
        Ok(())
    }

    fn scan_rows(&self, part: &OpenPart, visit: Visit<'_>) -> Result<(), Fault> {
        let constants = self.constants(part);
        if constants.is_empty() {
            return part.scan_rows(visit);
        }
        let mut cells = StringRecord::new();
        part.scan_rows(&mut |row| {
            cells.clear();
            cells.extend(
                (0..part.header.len()).map(|column| row.cells.get(column).unwrap_or_default()),
            );
            cells.extend(constants.iter().map(|(_, value)| value));
            visit(Row { cells: &cells, ..row })
        })
    }

    fn scan_records(
        &self,
        part: &OpenPart,
        flattener: &mut Flattener,
        visit: Visit<'_>,
    ) -> Result<(), Fault> {
        flattener.start_part(part.number == self.parts[0].number, &self.constants(part));
        // A user writes jq for the file as it is, so no wrapper is taken off first.
        let unwraps = self.scanning.jq.is_none();
        part.scan_records(unwraps, &mut |number, record| {
            let run = |jq: &Jq, record| jq.run(record).map_err(|cause| Fault::at(number, cause));
            if let Some(jq) = self.scanning.jq {
                return flattener.reshaped_rows(number, run(jq, record)?, visit);
            }
            let Some(preset) = self.preset().filter(|preset| preset.reshapes()) else {
                return flattener.rows(number, record, visit);
            };
            let mut matches = preset.matches_in(record);
            if matches.is_empty() {
                matches.push(None);
            }
            for game in matches {
                // What is no match becomes an empty row, and is counted among those left out.
                let rows = match game {
                    Some(game) => run(preset.program()?, game)?,
                    None => vec![Value::Object(serde_json::Map::new())],
                };
                if flattener.reshaped_rows(number, rows, visit)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use questline_core::monitor::Unwatched;
    use questline_input::table::Unpacker;

    use super::*;
    use crate::log::options::{FileKind, Options};

    /// Under a limit of 10,000 rows: how many were visited, and whether the text was refused for its rows.
    fn read(text: &str, jq: Option<&Jq>) -> (u64, bool) {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(text.as_bytes()).unwrap();
        let unpacker = Unpacker::new(None, &|_| Ok(String::new()), &Unwatched);
        let parts = unpacker.unpack(vec![("log".to_owned(), file)]).unwrap();
        let options = Options::parse(&Default::default(), FileKind::Matches).unwrap();
        let open = |part| OpenPart::new(part, 0, &options, &[]).unwrap();
        let scanning = Scanning { jq, row_limit: u64::MAX, monitor: &Unwatched };
        let mut table = Table::open(parts.into_iter().map(open).collect(), scanning).unwrap();
        table.max_rows = RowLimit::new(10_000);
        let mut visited = 0;
        let outcome = table.scan(&mut |_| {
            visited += 1;
            Ok(ControlFlow::Continue(()))
        });
        let is_refused =
            matches!(outcome, Err(Fault::Bad { cause, .. }) if cause == too_many_rows());
        (visited, is_refused)
    }

    #[test]
    fn too_many_rows_are_refused_at_the_first_look_in_every_format() {
        let duel = "{\"winner\":\"ann\",\"loser\":\"bob\"}\n";
        let nested = r#"{"players":[{"id":"ann","rank":1},{"id":"bob","rank":2}]}"#;
        let game = "[White \"ann\"]\n[Black \"bob\"]\n[Result \"1-0\"]\n\n1. e4\n\n";
        let same = Jq::compile(".").unwrap();
        for (head, unit, units, jq) in [
            ("winner,loser\n", "ann,bob\r\n\r\n", 10_000, None),
            ("", duel, 10_000, None),
            ("", duel, 10_000, Some(&same)),
            ("", nested, 5_000, None),
            ("", game, 10_000, None),
        ] {
            let at_limit = format!("{head}{}", unit.repeat(units));
            assert_eq!(read(&at_limit, jq), (10_000, false), "{unit}");
            assert_eq!(read(&(at_limit + unit), jq), (ROWS_A_LOOK - 1, true), "{unit}");
        }
    }
}
