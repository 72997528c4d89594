//! A finished batch's files: `summary.csv`, `index.html`, and the record that a later batch compares with.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use questline_core::FORMAT;
use questline_core::message::{decode, encode};
use questline_report::spreadsheet::text_cell;
use serde::{Deserialize, Serialize};

use super::file_names::{INDEX, RECORD, SUMMARY};
use super::row::Row;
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

/// A row beside the earlier batch's.
#[derive(Serialize)]
struct Compared<'a> {
    #[serde(flatten)]
    row: &'a Row,
    outcome: &'a str,
    link: Option<String>,
    /// Empty when there is no earlier batch.
    change: &'static str,
    previous: Option<&'a str>,
    figures: Vec<Figure>,
}

#[derive(Serialize)]
struct Figure {
    value: Option<f64>,
    change: Option<f64>,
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

    pub(super) fn write(&self, folder: &Path, earlier: Option<&Self>) -> Result<(), Error> {
        let mut names = Vec::new();
        for headline in self.rows.iter().flat_map(|row| &row.headline) {
            if !names.contains(&headline.name.as_str()) {
                names.push(headline.name.as_str());
            }
        }
        let mut before: HashMap<_, _> =
            earlier.iter().flat_map(|batch| &batch.rows).map(|row| (&row.id, row)).collect();

        let rows: Vec<_> = self
            .rows
            .iter()
            .map(|row| Compared::of(row, earlier.map(|_| before.remove(&row.id)), &names))
            .collect();
        let mut gone: Vec<_> = before.into_keys().collect();
        gone.sort();
        let mut counts = BTreeMap::<_, usize>::new();
        rows.iter().for_each(|row| *counts.entry(row.outcome).or_default() += 1);

        let table =
            csv_of(&rows, &names).map_err(|error| Error::writing(&folder.join(SUMMARY), error))?;
        text_file::replace(&folder.join(SUMMARY), &table)?;
        let since = earlier.map(|batch| &batch.finished_at);
        let page = minijinja::Environment::new().render_named_str(
            INDEX,
            include_str!("index.html"),
            minijinja::context! { rows, names, gone, counts, since, finished_at => self.finished_at },
        );
        text_file::replace(&folder.join(INDEX), page.map_err(Error::failed)?.as_bytes())?;
        text_file::replace(&folder.join(RECORD), &encode(self))
    }
}

impl<'a> Compared<'a> {
    /// `earlier` is `None` with no earlier batch, and holds `None` when that batch lacked the job.
    fn of(row: &'a Row, earlier: Option<Option<&'a Row>>, names: &[&str]) -> Self {
        let before = earlier.flatten();
        let figure = |name: &&str| {
            let [value, old] = [Some(row), before].map(|row| row?.figure(name)?.as_f64());
            Figure { value, change: value.zip(old).map(|(value, old)| value - old) }
        };
        Self {
            row,
            outcome: row.outcome(),
            link: row
                .has_report()
                .then(|| format!("{}/report.html", utf8_percent_encode(&row.id, NON_ALPHANUMERIC))),
            change: match earlier {
                None => "",
                Some(None) => "new",
                Some(Some(before)) if before.outcome() != row.outcome() => "verdict changed",
                Some(Some(before)) if before.headline != row.headline => "figures changed",
                Some(Some(_)) => "unchanged",
            },
            previous: before.map(Row::outcome),
            figures: names.iter().map(figure).collect(),
        }
    }
}

fn csv_of(rows: &[Compared], names: &[&str]) -> csv::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    let first = ["id", "title", "pack", "ok", "status", "verdict", "degradation_level"];
    let middle = ["cached", "run_id", "error", "change", "previous_verdict"];
    let changes = names.iter().map(|name| format!("{name}_change"));
    table.write_record(
        first.iter().chain(names).chain(&middle).map(|name| (*name).to_owned()).chain(changes),
    )?;
    for Compared { row, change, previous, figures, .. } in rows {
        let text = |text: Option<&str>| text_cell(text.unwrap_or_default()).into_owned();
        table.serialize((
            [text(Some(&row.id)), text(row.title.as_deref()), text(row.pack.as_deref())],
            (
                row.status == super::row::Status::Ok,
                row.status,
                text(row.verdict.as_deref()),
                row.degradation_level,
            ),
            names.iter().map(|name| row.figure(name)).collect::<Vec<_>>(),
            (row.cached, &row.run_id, text(row.error.as_deref()), change, text(*previous)),
            figures.iter().map(|figure| figure.change).collect::<Vec<_>>(),
        ))?;
    }
    table.into_inner().map_err(|error| error.into_error().into())
}
