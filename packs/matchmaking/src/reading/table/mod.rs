//! Any file as a header and rows of text, whatever its format.

mod delimited;
mod json;
mod nested;
mod parquet;
mod text;

use std::cell::RefCell;
use std::fs::File;
use std::io::{Read, Seek};
use std::ops::ControlFlow;

use csv::StringRecord;
use questline_core::monitor::Monitor;

pub(super) use self::nested::{RECORD_NUMBER, TEAM_NUMBER};
use self::text::TextFile;
use super::error::Fault;
use super::options::Options;
use super::summary::Format;
use super::vocabulary;

/// Columns and spellings are recognised from this many leading rows.
const SAMPLE_ROWS: usize = 2_000;
const MAX_SAMPLE_BYTES: usize = 32 << 20;
const MAX_COLUMNS: usize = 5_000;
const MAX_ROWS: u64 = 100_000_000;

/// Takes each row in turn.
pub(super) type Visit<'a> = &'a mut dyn FnMut(Row<'_>) -> Result<ControlFlow<()>, Fault>;

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub(super) number: u64,
    pub(super) cells: &'a StringRecord,
}

impl<'a> Row<'a> {
    pub(super) fn cell(self, column: usize) -> &'a str {
        let cell = self.cells.get(column).unwrap_or_default();
        match cell.as_bytes() {
            [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => cell,
            _ => cell.trim(),
        }
    }

    /// The cell, unless it is empty or a database's word for that.
    pub(super) fn label(self, column: usize) -> Option<&'a str> {
        let cell = self.cell(column);
        let null = matches!(
            cell,
            "" | "NULL" | "null" | "\\N" | "N/A" | "n/a" | "#N/A" | "NaN" | "nan" | "<NA>"
        );
        (!null).then_some(cell)
    }

    /// As `label`, and without the marks for "nothing" that may also be a region or a mode.
    pub(super) fn value(self, column: usize) -> Option<&'a str> {
        self.label(column)
            .filter(|cell| !matches!(*cell, "NA" | "None" | "NaT" | "Null" | "-" | "–" | "—" | "?"))
    }

    /// The values of several columns as one text, if the first is there.
    pub(super) fn joined<'b>(self, columns: &[usize], buffer: &'b mut String) -> Option<&'b str>
    where
        'a: 'b,
    {
        let (&first, others) = columns.split_first()?;
        let first = self.value(first)?;
        if others.is_empty() {
            return Some(first);
        }
        first.clone_into(buffer);
        for value in others.iter().filter_map(|&column| self.value(column)) {
            buffer.push(' ');
            buffer.push_str(value);
        }
        Some(buffer)
    }
}

enum Source<'a> {
    Delimited(TextFile<'a>, delimited::Dialect),
    Json(TextFile<'a>),
    FlatParquet,
    NestedParquet,
}

pub(super) struct Table<'a> {
    pub(super) header: Vec<String>,
    pub(super) format: Format,
    pub(super) gzip: bool,
    file: &'a File,
    source: Source<'a>,
    monitor: &'a dyn Monitor,
    sample: Vec<(u64, StringRecord)>,
    /// Nested records name their columns as they go.
    flattener: RefCell<nested::Flattener>,
}

impl<'a> Table<'a> {
    pub(super) fn open(
        mut file: &'a File,
        options: &Options,
        monitor: &'a dyn Monitor,
    ) -> Result<Self, Fault> {
        let mut magic = Vec::new();
        file.rewind()?;
        file.take(4).read_to_end(&mut magic)?;
        let gzip = magic.starts_with(&[0x1f, 0x8b]);
        let (source, format, header) = if magic == b"PAR1" {
            match parquet::flat_header(file)? {
                Some(header) => (Source::FlatParquet, Format::Parquet, header),
                None => (Source::NestedParquet, Format::Parquet, Vec::new()),
            }
        } else {
            let text = TextFile { file, gzip, encoding: options.encoding };
            let opening = text.opening()?;
            if json::is_json(&opening) {
                (Source::Json(text), Format::Json, Vec::new())
            } else {
                let (dialect, header) = delimited::find_header(&opening, options)?;
                (Source::Delimited(text, dialect), dialect.format, header)
            }
        };
        if header.len() > MAX_COLUMNS {
            return Err(format!(
                "the file has {} columns; the limit is {MAX_COLUMNS}",
                header.len()
            )
            .into());
        }
        let mut table = Self {
            header,
            format,
            gzip,
            file,
            source,
            monitor,
            sample: Vec::new(),
            flattener: RefCell::default(),
        };
        table.sample = table.leading_rows()?;
        table.adopt_new_columns();
        if table.sample.is_empty() {
            return Err("the file has no rows of data".to_owned().into());
        }
        Ok(table)
    }

    fn leading_rows(&self) -> Result<Vec<(u64, StringRecord)>, Fault> {
        let (mut rows, mut bytes) = (Vec::new(), 0);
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

    /// Adds the columns that nested records have named since the last call. Says whether any may be of use.
    pub(super) fn adopt_new_columns(&mut self) -> bool {
        let new = self.flattener.get_mut().header().get(self.header.len()..).unwrap_or_default();
        self.header.extend_from_slice(new);
        new.iter().any(|name| vocabulary::is_known(name))
    }

    pub(super) fn sample(&self) -> impl Iterator<Item = Row<'_>> + Clone {
        self.sample.iter().map(|(number, cells)| Row { number: *number, cells })
    }

    pub(super) fn sample_values(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.sample().filter_map(move |row| row.value(column))
    }

    /// Whether a row of a spreadsheet is a repeated header, a comment or a total.
    pub(super) fn is_note(&self, row: Row<'_>) -> bool {
        if !matches!(self.source, Source::Delimited(..)) {
            return false;
        }
        let is_header = |(column, name): (usize, &String)| {
            row.cell(column).trim_start_matches('\u{feff}') == name
        };
        let lone_cell = || (1..row.cells.len()).all(|column| row.cell(column).is_empty());
        // A player may be called Total, but then the row names an opponent, a team or a time too.
        let is_total = || {
            let mut others = (1..row.cells.len()).map(|column| row.cell(column));
            vocabulary::is_one_of(row.cell(0), &["total", "totals", "grandtotal"])
                && others.clone().any(str::is_empty)
                && others.all(|cell| {
                    !cell.contains(|letter: char| letter.is_alphabetic() || letter == ':')
                })
        };
        self.header.iter().enumerate().all(is_header)
            || (self.header.len() > 2 && (lone_cell() || is_total()))
    }

    /// Visits the rows from the first on, leaving out empty ones.
    pub(super) fn scan(&self, visit: Visit<'_>) -> Result<(), Fault> {
        let mut file = self.file;
        let size = file.metadata()?.len();
        let mut rows = 0;
        let watched: Visit<'_> = &mut |row| {
            if rows % 4_096 == 0 {
                self.monitor.advance("reading", file.stream_position()?.min(size), size)?;
            }
            rows += 1;
            if rows > MAX_ROWS {
                return Err(Fault::at(
                    row.number,
                    format!("the limit is {MAX_ROWS} rows; split the file by time"),
                ));
            }
            visit(row)
        };
        let flattener = &mut self.flattener.borrow_mut();
        match &self.source {
            Source::Delimited(text, dialect) => {
                delimited::scan(text, *dialect, self.header.len(), watched)
            }
            Source::Json(text) => {
                json::scan(text, &mut |number, record| flattener.rows(number, record, watched))
            }
            Source::FlatParquet => parquet::scan_flat(self.file, watched),
            Source::NestedParquet => parquet::scan_nested(self.file, &mut |number, record| {
                flattener.rows(number, record, watched)
            }),
        }
    }
}
