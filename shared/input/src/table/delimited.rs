//! CSV and TSV.

use std::cell::Cell;
use std::io::Read;

use csv::{ErrorKind, ReaderBuilder, StringRecord};

use super::fault::Fault;
use super::line_feeds::LineFeeds;
use super::row::{Row, Visit};
use super::text_file::TextFile;

const MAX_ROW_MIB: u64 = 4;
const MAX_TITLE_ROWS: usize = 30;
const DELIMITERS: [u8; 4] = *b",;\t|";

/// How a file separates its cells, and where its header is.
#[derive(Clone, Copy)]
pub struct Dialect {
    delimiter: u8,
    /// The header, and any title rows above it.
    leading_rows: usize,
}

impl Dialect {
    /// The byte between cells.
    pub fn delimiter(self) -> u8 {
        self.delimiter
    }

    /// The dialect of a later piece of the same file.
    pub fn without_header(self) -> Self {
        Self { leading_rows: 0, ..self }
    }
}

fn reader<R: Read>(text: R, delimiter: u8) -> csv::Reader<R> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(1 << 16)
        .from_reader(text)
}

/// The header is the leading row, under any delimiter, that holds the most column names that the caller knows.
pub fn find_header(
    opening: &str,
    is_known: &dyn Fn(&str) -> bool,
) -> Result<(Dialect, Vec<String>), Fault> {
    let starts_with_digit = |name: &String| name.starts_with(|first: char| first.is_ascii_digit());
    let is_date = |name: &String| starts_with_digit(name) && name.matches(['-', '/']).count() >= 2;
    let mut best = None;
    for delimiter in DELIMITERS {
        let rows = reader(opening.as_bytes(), delimiter).into_records().map_while(Result::ok);
        for (title_rows, row) in rows.take(MAX_TITLE_ROWS + 1).enumerate() {
            let names: Vec<String> = row.iter().map(|name| name.trim().to_owned()).collect();
            let filled = names.iter().filter(|name| !name.is_empty()).count();
            // Data cells such as "home" or "a" are also column names, but data rows hold numbers too.
            let has_numbers = names.iter().any(starts_with_digit);
            let known = if names.iter().any(is_date) {
                0
            } else {
                names.iter().take(500).filter(|name| is_known(name)).count()
            };
            let merit =
                (filled > 1, if has_numbers { known.saturating_sub(2) } else { known }, filled);
            if best.as_ref().is_none_or(|(best, _, _)| merit > *best) {
                best = Some((merit, Dialect { delimiter, leading_rows: title_rows + 1 }, names));
            }
            // What follows a likely header is data.
            if known >= 3 && !has_numbers {
                break;
            }
        }
    }
    match best {
        Some(((true, ..), dialect, header)) => Ok((dialect, header)),
        _ => Err(Fault::at(
            1,
            "no header row: expected column names between commas, semicolons, tabs or bars",
        )),
    }
}

/// Visits the rows below a header of `width` columns, leaving out empty ones.
pub fn scan(
    text: &TextFile,
    dialect: Dialect,
    width: usize,
    visit: Visit<'_>,
) -> Result<(), Fault> {
    let row_bytes = Cell::new(0);
    let mut reader = reader(LineFeeds::new(text.read(&row_bytes, MAX_ROW_MIB)), dialect.delimiter);
    let mut cells = StringRecord::new();
    for index in 0.. {
        let line_before = reader.position().line();
        if !reader.read_record(&mut cells).map_err(|error| fault(error, line_before))? {
            break;
        }
        row_bytes.set(0);
        // Empty lines before the row, and line breaks inside it, both count as lines.
        let last_line = (reader.position().line() - 1).max(line_before);
        let breaks =
            if last_line > line_before { cells.as_slice().matches('\n').count() as u64 } else { 0 };
        let row = Row { number: last_line.saturating_sub(breaks).max(line_before), cells: &cells };
        if index < dialect.leading_rows
            || (0..cells.len()).all(|column| row.cell(column).is_empty())
        {
            continue;
        }
        if cells.len() != width || breaks > 0 {
            check_shape(row, width, dialect.delimiter)?;
        }
        if visit(row)?.is_break() {
            break;
        }
    }
    Ok(())
}

fn check_shape(row: Row<'_>, width: usize, delimiter: u8) -> Result<(), Fault> {
    let is_whole_row = |line: &str| line.matches(char::from(delimiter)).count() + 1 == width;
    if row.cells.iter().any(|cell| cell.lines().skip(1).any(is_whole_row)) {
        return Err(Fault::at(
            row.number,
            "a quote opens here and swallows the rows below; close it",
        ));
    }
    let cells = row.cells.len();
    if (width..cells).any(|column| !row.cell(column).is_empty()) {
        let cause = format!(
            "{cells} cells under a header of {width}; put quotes around any value with a separator"
        );
        return Err(Fault::at(row.number, cause));
    }
    Ok(())
}

fn fault(error: csv::Error, row: u64) -> Fault {
    match error.into_kind() {
        ErrorKind::Io(error) => match Fault::from(error) {
            Fault::Bad { cause, .. } => Fault::at(row, cause),
            fault => fault,
        },
        _ => Fault::not_utf8(row),
    }
}
