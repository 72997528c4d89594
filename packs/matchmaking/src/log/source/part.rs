//! One file, sheet or query result, once its format and its preset are known.

use std::ops::ControlFlow;
use std::sync::Arc;

use questline_input::table::json::VisitRecord;
use questline_input::table::{
    Fault, MAX_COLUMNS, Part, PartKind, TextFile, Visit, delimited, json, parquet, pgn,
};
use serde_json::Value;

use crate::log::columns::vocabulary;
use crate::log::options::Options;
use crate::log::source::presets::Preset;
use crate::log::source::structure;
use crate::log::summary::Format;

/// A preset is looked for in this many records, since a download may start with replies that are errors.
const RECORDS_TO_RECOGNISE: u64 = 20;

#[derive(Clone)]
enum Body {
    Delimited(TextFile, delimited::Dialect),
    Json(TextFile),
    Pgn(TextFile),
    FlatParquet,
    NestedParquet,
}

#[derive(Clone)]
pub(crate) struct OpenPart {
    pub(crate) part: Part,
    /// Its place among all the parts that were given.
    pub(crate) number: u32,
    pub(crate) format: Format,
    /// Empty for records, which name their columns as they go.
    pub(crate) header: Vec<String>,
    pub(crate) preset: Option<Arc<Preset>>,
    body: Body,
}

impl OpenPart {
    pub(crate) fn new(
        part: Part,
        number: u32,
        options: &Options,
        presets: &[Arc<Preset>],
    ) -> Result<Self, Fault> {
        let (body, header) = body_and_header(&part, options)?;
        if header.len() > MAX_COLUMNS {
            return Err(format!(
                "the file has {} columns; the limit is {MAX_COLUMNS}",
                header.len()
            )
            .into());
        }
        let format = match (&body, part.kind) {
            (_, PartKind::Sheet) => Format::Workbook,
            (_, PartKind::Query) => Format::Sqlite,
            (Body::Delimited(_, dialect), _) => match dialect.delimiter() {
                b';' => Format::SemicolonCsv,
                b'\t' => Format::Tsv,
                b'|' => Format::PipeCsv,
                _ => Format::Csv,
            },
            (Body::Json(_), _) => Format::Json,
            (Body::Pgn(_), _) => Format::Pgn,
            (Body::FlatParquet | Body::NestedParquet, _) => Format::Parquet,
        };
        let mut open = Self { part, number, format, header, preset: None, body };
        open.preset = open.recognise(presets).cloned();
        Ok(open)
    }

    fn recognise<'a>(&self, presets: &'a [Arc<Preset>]) -> Option<&'a Arc<Preset>> {
        if presets.is_empty() || !self.header.is_empty() {
            return presets.iter().find(|preset| preset.fits_header(&self.header));
        }
        let mut found = None;
        let mut seen = 0;
        // A fault is reported when the part is read in earnest.
        let _ = self.scan_records(true, &mut |_, record| {
            found = presets.iter().find(|preset| !preset.matches_in(record).is_empty());
            seen += 1;
            let is_over = found.is_some() || seen == RECORDS_TO_RECOGNISE;
            Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        found
    }

    pub(crate) fn without_preset(self) -> Self {
        Self { preset: None, ..self }
    }

    pub(crate) fn is_delimited(&self) -> bool {
        matches!(self.body, Body::Delimited(..))
    }

    /// The `key=value` folders above the part, which a partitioned data set keeps out of its files.
    pub(crate) fn partitions(&self) -> Vec<(&str, &str)> {
        let folders = self.part.name.rsplit('/').skip(1).filter(|_| self.part.is_inner);
        let mut pairs: Vec<_> = folders.filter_map(|folder| folder.split_once('=')).collect();
        pairs.retain(|(key, _)| !self.header.iter().any(|name| name == key));
        pairs
    }

    /// The part in pieces that can be read side by side. They are right only if no cell holds a line break.
    pub(crate) fn split(&self, piece_bytes: u64) -> Result<Vec<Self>, Fault> {
        let Body::Delimited(text, dialect) = &self.body else { return Ok(vec![self.clone()]) };
        let mut pieces = Vec::new();
        for text in text.split_at_lines(piece_bytes)? {
            let dialect = if pieces.is_empty() { *dialect } else { dialect.without_header() };
            pieces.push(Self { body: Body::Delimited(text, dialect), ..self.clone() });
        }
        Ok(pieces)
    }

    /// The most rows that the part can have, or a number over `at_most`.
    pub(crate) fn most_rows(&self, at_most: u64) -> Result<u64, Fault> {
        match &self.body {
            Body::Delimited(text, _) => Ok(text.count_lines(at_most)?),
            Body::FlatParquet | Body::NestedParquet => parquet::stated_rows(&self.part.bytes),
            Body::Json(text) | Body::Pgn(text) => Ok(text.count_values(at_most)?),
        }
    }

    /// Visits the rows of a part that has a header.
    pub(crate) fn scan_rows(&self, visit: Visit<'_>) -> Result<(), Fault> {
        match &self.body {
            Body::Delimited(text, dialect) => {
                delimited::scan(text, *dialect, self.header.len(), visit)
            }
            _ => parquet::scan_flat(&self.part.bytes, visit),
        }
    }

    /// Visits any part as records. With `unwraps`, a list under a key such as `matches` is the records.
    pub(crate) fn scan_records(&self, unwraps: bool, visit: VisitRecord<'_>) -> Result<(), Fault> {
        match &self.body {
            Body::Json(text) if unwraps => json::scan(text, structure::lists_records, visit),
            Body::Json(text) => json::scan(text, |_, _| false, visit),
            Body::Pgn(text) => pgn::scan(text, visit),
            Body::NestedParquet => parquet::scan_nested(&self.part.bytes, visit),
            Body::Delimited(..) | Body::FlatParquet => self.scan_rows(&mut |row| {
                let field = |(column, name): (usize, &String)| {
                    (name.clone(), Value::from(row.label(column)))
                };
                visit(row.number, &self.header.iter().enumerate().map(field).collect())
            }),
        }
    }
}

fn body_and_header(part: &Part, options: &Options) -> Result<(Body, Vec<String>), Fault> {
    if part.kind == PartKind::Parquet {
        return Ok(match parquet::flat_header(&part.bytes)? {
            Some(header) => (Body::FlatParquet, header),
            None => (Body::NestedParquet, Vec::new()),
        });
    }
    let is_users_text = part.kind == PartKind::Text;
    let encoding = options.encoding.filter(|_| is_users_text);
    let text = TextFile { bytes: part.bytes.clone(), compression: part.compression, encoding };
    let opening = text.opening()?;
    if is_users_text && pgn::is_pgn(&opening) {
        return Ok((Body::Pgn(text), Vec::new()));
    }
    if is_users_text && json::is_json(&opening) {
        return Ok((Body::Json(text), Vec::new()));
    }
    if let Some((first, rest)) = opening.trim_start().split_once('\n')
        && first.starts_with(['/', '`'])
        && json::is_json(rest)
    {
        return Err(Fault::at(1, "JSON cannot start with a comment or a code fence; remove it"));
    }
    let is_known = |name: &str| options.names_column(name) || vocabulary::is_known(name);
    let (dialect, header) = delimited::find_header(&opening, &is_known)?;
    Ok((Body::Delimited(text, dialect), header))
}
