//! CSV and its relatives, as spreadsheets save them.

use csv::StringRecord;

use super::collector::{Collector, Labels};
use super::error::ReadError;
use super::preset::Syntax;
use super::record::{self, Field};
use super::role::{Role, is_prose};
use super::skip::SkipReason;
use super::split::Lines;

/// The header, and the evidence for a delimiter, lie within this many rows.
const OPENING_ROWS: usize = 20;

pub(super) fn read(text: &str, out: &mut Collector) -> Result<(), ReadError> {
    let delimiter = delimiter(text);
    let opening: Vec<_> = rows(text, delimiter).take(OPENING_ROWS).collect();
    let header = header_row(&opening);
    let names: Vec<&str> =
        header.map(|row| opening[row].iter().map(str::trim).collect()).unwrap_or_default();
    let preset = out.preset_for(Syntax::Table, &names.iter().map(|name| ("", *name)).collect());
    let roles = preset.roles("", names.iter().copied());
    // Some engines start every key with `#`. Among keys that do not, it comments a row out.
    let has_plain_keys = roles.first() == Some(&Role::Key)
        && opening[header.map_or(0, |row| row + 1)..]
            .iter()
            .any(|row| row[0].starts_with(char::is_alphabetic));
    let is_commented_key = |key: &str| {
        has_plain_keys
            && key.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
    };
    let lines = Lines::of(text);
    let mut last_start = 0;
    for (index, row) in rows(text, delimiter).enumerate() {
        // The reader places a row before the empty lines that precede it.
        let start = row.position().map_or(0, |position| position.byte() as usize);
        last_start = text.len() - text[start..].trim_start_matches('\n').len();
        if Some(index) == header
            || row[0].starts_with("sep=")
            || row.iter().eq(names.iter().copied())
        {
            continue;
        }
        let cell =
            |name: &str| row.get(names.iter().position(|own| own.eq_ignore_ascii_case(name))?);
        if is_commented_out(&row)
            || is_commented_key(&row[0])
            || preset.skips(|name| cell(name).map(Into::into))
        {
            out.skip_record();
            continue;
        }
        let location = format!("line {}", lines.at(last_start));
        let field = |(column, value): (usize, &str)| match names.get(column) {
            Some(name) if Some(index) > header && !name.is_empty() => Field::new(
                name,
                roles[column],
                value,
                format!("{location}, column \"{name}\""),
                preset,
            ),
            _ => Field::new(
                "",
                Role::Other,
                value,
                format!("{location}, column {}", column + 1),
                preset,
            ),
        };
        let fields: Vec<Field> = row.iter().enumerate().map(field).collect();
        record::add(&fields, &Labels::default(), &location, out)?;
    }
    check_quotes(&text[last_start..], lines.at(last_start))
}

/// A quotation mark that is never closed makes one row of the rest of the file.
fn check_quotes(last_row: &str, line: usize) -> Result<(), ReadError> {
    if last_row.trim_end().contains('\n') && last_row.matches('"').count() % 2 == 1 {
        return Err(SkipReason::UnclosedQuote { line }.into());
    }
    Ok(())
}

/// A row that starts with `//`, or with a `#` that is no part of a number, a colour or a key.
fn is_commented_out(row: &StringRecord) -> bool {
    let first = row[0].trim_start();
    let is_alone = row.iter().skip(1).all(|cell| cell.trim().is_empty());
    first.starts_with("//") || first.starts_with("# ") || (first.starts_with('#') && is_alone)
}

/// Rows of any length over valid UTF-8 cannot fail to read.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter);
    builder.from_reader(text.as_bytes()).into_records().flatten()
}

/// Prose is full of commas, so the delimiter is the one that yields known column names,
/// and then rows of equal length.
fn delimiter(text: &str) -> u8 {
    let evidence = |delimiter: &u8| {
        let opening: Vec<_> = rows(text, *delimiter).take(OPENING_ROWS).collect();
        let header = header_row(&opening).map(|row| &opening[row]);
        let width = header.or(opening.first()).map_or(0, StringRecord::len);
        let alike = opening.iter().filter(|row| row.len() == width && width > 1).count();
        (header.map_or(0, known_names), alike)
    };
    // On a tie the last wins: one column of prose is then not cut at its commas.
    [b'|', b';', b',', b'\t'].into_iter().max_by_key(evidence).unwrap_or(b',')
}

fn known_names(row: &StringRecord) -> usize {
    row.iter().filter(|name| Role::of(name) != Role::Other).count()
}

/// The first row of names that spans the table; a title may stand above it.
fn header_row(opening: &[StringRecord]) -> Option<usize> {
    let filled = |row: &StringRecord| row.iter().filter(|cell| !cell.trim().is_empty()).count();
    let is_name = |cell: &str| !is_prose(cell) && cell.trim().parse::<f64>().is_err();
    let widest = opening.iter().map(filled).max()?;
    let is_wide = |row: &StringRecord| filled(row) >= widest.min(2) && !is_commented_out(row);
    let first_wide = opening.iter().position(is_wide)?;
    let known = opening[..=first_wide]
        .iter()
        .rposition(|row| known_names(row) > 0 && row.iter().all(is_name));
    let looks_like_names = opening[first_wide].iter().all(|cell| {
        is_name(cell) && !super::split::ends_sentence(cell) && !cell.contains(char::is_numeric)
    });
    known.or((looks_like_names && widest > 1 && opening.len() > 1).then_some(first_wide))
}
