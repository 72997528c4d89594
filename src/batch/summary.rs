//! A finished batch's files: `summary.csv`, `index.html`, and the record that a later batch compares with.

use std::path::Path;

use questline_api::BatchRow;
use questline_core::FORMAT;
use questline_core::message::{decode, encode};
use questline_core::request::Language;
use questline_report::spreadsheet::text_cell;
use serde::{Deserialize, Serialize};

use super::compared::{Change, ComparedRow, Comparison};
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
    /// The batch that its changes are since. That one's own is left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    earlier: Option<Box<Record>>,
}

impl Record {
    pub(super) fn new(batch: String, rows: Vec<Row>) -> Self {
        let finished_at = chrono::Utc::now().format("%Y-%m-%d %H:%M UTC").to_string();
        Self { format: FORMAT, batch, finished_at, rows, earlier: None }
    }

    /// Shows its changes since the last batch. A rerun that changes no result keeps the changes that the last one showed.
    pub(super) fn following(mut self, mut last: Self, may_be_rerun: bool) -> Self {
        let before_last = last.earlier.take();
        let is_rerun = may_be_rerun && Comparison::of(&self.rows, Some(&last.rows)).is_rerun();
        self.earlier = before_last.filter(|_| is_rerun).or(Some(Box::new(last)));
        self
    }

    fn comparison(&self) -> Comparison<'_> {
        Comparison::of(&self.rows, self.earlier.as_ref().map(|batch| &batch.rows[..]))
    }

    /// The names of its figures, and its rows as a router keeps them.
    pub(super) fn for_router(&self) -> (Vec<String>, Vec<BatchRow>) {
        let comparison = self.comparison();
        let row_of = |ComparedRow { row, change, .. }: &ComparedRow| BatchRow {
            id: row.id.clone(),
            title: row.title.clone(),
            status: row.status.name().to_owned(),
            verdict: row.verdict.clone(),
            error: row.error.clone(),
            run_id: row.run_id.clone(),
            figures: row
                .headline
                .iter()
                .filter_map(|own| Some((own.name.clone(), own.value.as_ref()?.as_f64()?)))
                .collect(),
            change: change.map(|change| change.name().to_owned()),
        };
        let columns = comparison.columns.iter().map(|&name| name.to_owned());
        (columns.collect(), comparison.rows.iter().map(row_of).collect())
    }

    pub(super) fn read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(RECORD);
        decode(text_file::read(&path, MAX_RECORD_BYTES)?.as_bytes())
            .map_err(|error| Error::in_file(&path, error))
    }

    pub(super) fn write(&self, folder: &Path, language: Language) -> Result<(), Error> {
        let comparison = self.comparison();
        let summary = folder.join(SUMMARY);
        let table = csv_of(&comparison).map_err(|error| Error::writing(&summary, error))?;
        text_file::replace(&summary, &table)?;
        let since = self.earlier.as_ref().map(|batch| batch.finished_at.as_str());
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
