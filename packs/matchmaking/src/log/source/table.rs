//! Any file as a header and rows of text, whatever its format.

use std::cell::RefCell;
use std::fs::File;
use std::io::{Read, Seek};
use std::ops::ControlFlow;

use csv::StringRecord;
use questline_core::monitor::Monitor;
use questline_input::table::{Fault, MAX_COLUMNS, Row, TextFile, Visit, delimited, json, parquet};

use crate::log::columns::keys::is_one_of;
use crate::log::columns::vocabulary;
use crate::log::options::Options;
use crate::log::source::nested;
use crate::log::summary::Format;

/// Columns and spellings are recognised from this many leading rows.
const SAMPLE_ROWS: usize = 2_000;
const MAX_SAMPLE_BYTES: usize = 32 << 20;
const MAX_ROWS: u64 = 100_000_000;

enum Source<'a> {
    Delimited(TextFile<'a>, delimited::Dialect),
    Json(TextFile<'a>),
    FlatParquet,
    NestedParquet,
}

pub(crate) struct Table<'a> {
    pub(crate) header: Vec<String>,
    pub(crate) format: Format,
    pub(crate) gzip: bool,
    file: &'a File,
    source: Source<'a>,
    monitor: &'a dyn Monitor,
    sample: Vec<(u64, StringRecord)>,
    /// Nested records name their columns as they go.
    flattener: RefCell<nested::Flattener>,
}

impl<'a> Table<'a> {
    pub(crate) fn open(
        mut file: &'a File,
        options: &Options,
        monitor: &'a dyn Monitor,
    ) -> Result<Self, Fault> {
        let mut magic = Vec::new();
        file.rewind()?;
        file.take(4).read_to_end(&mut magic)?;
        let gzip = questline_input::Compression::of_opening(&magic).is_some();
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
                let is_known =
                    |name: &str| options.names_column(name) || vocabulary::is_known(name);
                let (dialect, header) = delimited::find_header(&opening, &is_known)?;
                (Source::Delimited(text, dialect), delimited_format(dialect), header)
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

    /// Adds the columns that nested records have named since the last call. Says whether any may be of use.
    pub(crate) fn adopt_new_columns(&mut self) -> bool {
        let new = self.flattener.get_mut().header().get(self.header.len()..).unwrap_or_default();
        self.header.extend_from_slice(new);
        new.iter().any(|name| vocabulary::is_known(name))
    }

    pub(crate) fn sample(&self) -> impl Iterator<Item = Row<'_>> + Clone {
        self.sample.iter().map(|(number, cells)| Row { number: *number, cells })
    }

    pub(crate) fn sample_values(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.sample().filter_map(move |row| row.value(column))
    }

    /// Whether a row of a spreadsheet is a repeated header, a comment or a total.
    pub(crate) fn is_note(&self, row: Row<'_>) -> bool {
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
            is_one_of(row.cell(0), &["total", "totals", "grandtotal"])
                && others.clone().any(str::is_empty)
                && others.all(|cell| {
                    !cell.contains(|letter: char| letter.is_alphabetic() || letter == ':')
                })
        };
        self.header.iter().enumerate().all(is_header)
            || (self.header.len() > 2 && (lone_cell() || is_total()))
    }

    /// Visits the rows from the first on, leaving out empty ones.
    pub(crate) fn scan(&self, visit: Visit<'_>) -> Result<(), Fault> {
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
            Source::Json(text) => json::scan(text, nested::lists_records, &mut |number, record| {
                flattener.rows(number, record, watched)
            }),
            Source::FlatParquet => parquet::scan_flat(self.file, watched),
            Source::NestedParquet => parquet::scan_nested(self.file, &mut |number, record| {
                flattener.rows(number, record, watched)
            }),
        }
    }
}

fn delimited_format(dialect: delimited::Dialect) -> Format {
    match dialect.delimiter() {
        b';' => Format::SemicolonCsv,
        b'\t' => Format::Tsv,
        b'|' => Format::PipeCsv,
        _ => Format::Csv,
    }
}
