//! A finished batch's files: `summary.csv`, `index.html`, and the record that a later batch compares with.

use std::path::Path;

use questline_core::FORMAT;
use questline_core::message::{decode, encode};
use questline_core::request::Language;
use questline_report::spreadsheet::text_cell;
use serde::{Deserialize, Serialize};

use super::compared::{Change, Comparison};
use super::file_names::{INDEX, RECORD, SUMMARY};
use super::index::Index;
use super::row::{Row, Status};
use crate::{Error, text_file};

const MAX_RECORD_BYTES: u64 = 4 << 30;

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    format: u32,
    batch: String,
    finished_at: String,
    /// Worst first.
    pub rows: Vec<Row>,
}

impl Record {
    pub(super) fn new(batch: String, rows: Vec<Row>) -> Self {
        let finished_at = chrono::Utc::now().format("%Y-%m-%d %H:%M UTC").to_string();
        Self { format: FORMAT, batch, finished_at, rows }
    }

    pub(super) fn read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(RECORD);
        decode(text_file::read(&path, MAX_RECORD_BYTES)?.as_bytes())
            .map_err(|error| Error::in_file(&path, error))
    }

    pub(super) fn write(
        &self,
        folder: &Path,
        earlier: Option<&Self>,
        language: Language,
    ) -> Result<(), Error> {
        let comparison = Comparison::of(&self.rows, earlier.map(|batch| &batch.rows[..]));
        let summary = folder.join(SUMMARY);
        let table = csv_of(&comparison).map_err(|error| Error::writing(&summary, error))?;
        text_file::replace(&summary, &table)?;
        let since = earlier.map(|batch| batch.finished_at.as_str());
        let index =
            Index { comparison: &comparison, finished_at: &self.finished_at, since, language };
        text_file::replace(&folder.join(INDEX), index.html().map_err(Error::failed)?.as_bytes())?;
        text_file::replace(&folder.join(RECORD), &encode(self))
    }
}

fn csv_of(comparison: &Comparison) -> csv::Result<Vec<u8>> {
    let names = &comparison.columns;
    let changes: Vec<_> = names.iter().map(|name| format!("{name}_change")).collect();
    let mut table = csv::Writer::from_writer(Vec::new());
    table.serialize((
        ["id", "title", "pack", "ok", "status", "verdict", "degradation_level"],
        names,
        ["cached", "run_id", "error", "change", "previous_verdict"],
        changes,
        "answer",
    ))?;
    let text = |text: Option<&str>| text_cell(text.unwrap_or_default()).into_owned();
    for compared in &comparison.rows {
        let row = compared.row;
        let change = compared.change.map(Change::name);
        let previous = text(compared.previous.map(Row::outcome));
        table.serialize((
            [text(Some(&row.id)), text(row.title.as_deref()), text(row.pack.as_deref())],
            (
                row.status == Status::Ok,
                row.status,
                text(row.verdict.as_deref()),
                row.degradation_level,
            ),
            names.iter().map(|name| row.figure(name)).collect::<Vec<_>>(),
            (row.cached, &row.run_id, text(row.error.as_deref()), change, previous),
            names.iter().map(|name| compared.figure_change(name)).collect::<Vec<_>>(),
            row.answer.as_ref().map(|answer| answer.status),
        ))?;
    }
    table.into_inner().map_err(|error| error.into_error().into())
}
