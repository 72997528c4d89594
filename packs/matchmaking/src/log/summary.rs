//! What a report says about how a file was read.

use std::collections::BTreeMap;

use questline_messages::Language;
use questline_report::label_text;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::log::drop_reason::DropReason;
use crate::log::labels::DROP_REASONS;
use crate::log::warning::Warning;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Reading")]
pub(crate) struct ReadSummary {
    /// Data rows, kept or dropped. Nested JSON has one a player.
    pub rows: u64,
    pub matches: u64,
    pub players: u64,
    /// Rows left out, by reason.
    pub dropped: BTreeMap<DropReason, u64>,
    pub warnings: Vec<Warning>,
    pub format: Format,
    pub gzip: bool,
    /// The files or sheets that were read.
    #[serde(default)]
    pub files: u64,
    /// The presets that they were read by.
    #[serde(default)]
    pub presets: Vec<String>,
    /// The query that a database was read by.
    #[serde(default)]
    pub query: Option<String>,
    /// Matches that were never played, by reason. Their rows are among the dropped.
    #[serde(default)]
    pub not_played: BTreeMap<DropReason, u64>,
    /// Whether only the start was read, for a quick look.
    #[serde(skip)]
    pub is_cut_short: bool,
    pub layout: Layout,
    /// The columns used for each field, under the field's `--map` name.
    pub columns: BTreeMap<String, Vec<String>>,
    /// How the first time is written.
    pub time_spelling: Option<TimeSpelling>,
    /// The first 50 columns that no field uses.
    pub ignored_columns: Vec<String>,
    /// Columns that `--where` and `--compare` cannot use: they hold too many labels or long text, or had no room.
    #[serde(default)]
    pub columns_not_kept: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Format {
    #[default]
    Csv,
    SemicolonCsv,
    PipeCsv,
    Tsv,
    /// JSON or JSON Lines.
    Json,
    Parquet,
    /// Excel or OpenDocument.
    Workbook,
    Sqlite,
    Pgn,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Layout {
    #[default]
    RowPerPlayer,
    WinnerAndLoser,
    /// One row a match, with a score or a place for each side.
    SidesWithScores,
    /// One row a match, with a column that says which side won.
    SidesWithWinner,
    Tickets,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TimeSpelling {
    YearFirst,
    DayFirst,
    MonthFirst,
    UnixSeconds,
    UnixMilliseconds,
    UnixMicroseconds,
    UnixNanoseconds,
    SpreadsheetDays,
}

impl ReadSummary {
    pub(crate) fn drop_rows(&mut self, reason: DropReason, rows: u64) {
        if rows > 0 {
            *self.dropped.entry(reason).or_default() += rows;
        }
    }

    /// Says that no row was of use, and why.
    pub(crate) fn nothing_left(&self, what: &str) -> String {
        let name = |reason| label_text(DROP_REASONS, reason, Language::En).to_lowercase();
        let reasons: Vec<_> =
            self.dropped.iter().map(|(reason, rows)| format!("{}: {rows}", name(reason))).collect();
        format!(
            "no usable {what} in {} rows ({}). {}",
            self.rows,
            reasons.join(", "),
            self.how_read()
        )
    }

    pub(crate) fn how_read(&self) -> String {
        let fields: Vec<_> = self
            .columns
            .iter()
            .map(|(field, names)| format!("{field}={}", names.join(",")))
            .collect();
        format!("The file was read as {}; correct that with --map FIELD=COLUMN", fields.join(" "))
    }

    /// Leaves out a whole match of `rows` rows.
    pub(crate) fn drop_match(&mut self, reason: DropReason, rows: u64) {
        self.drop_rows(reason, rows);
        if reason.is_not_played() {
            *self.not_played.entry(reason).or_default() += 1;
        }
    }

    /// Adds the account of a later file or piece.
    pub(crate) fn absorb(&mut self, later: Self) {
        self.rows += later.rows;
        self.files += later.files;
        for (reason, rows) in later.dropped {
            self.drop_rows(reason, rows);
        }
        for (reason, matches) in later.not_played {
            *self.not_played.entry(reason).or_default() += matches;
        }
        for (field, names) in later.columns {
            add_new(self.columns.entry(field).or_default(), names);
        }
        add_new(&mut self.warnings, later.warnings);
        add_new(&mut self.presets, later.presets);
        add_new(&mut self.ignored_columns, later.ignored_columns);
        self.time_spelling = self.time_spelling.or(later.time_spelling);
    }

    /// Rows left out that stood for something. A duplicate, a total or a match that was never played loses nothing.
    pub(crate) fn unusable_rows(&self) -> u64 {
        let lost = self.dropped.iter().filter(|(reason, _)| {
            !reason.is_not_played()
                && !matches!(reason, DropReason::Duplicate | DropReason::NotData)
        });
        lost.map(|(_, rows)| rows).sum()
    }
}

fn add_new<T: PartialEq>(items: &mut Vec<T>, more: Vec<T>) {
    for item in more {
        if !items.contains(&item) {
            items.push(item);
        }
    }
}

/// Writes a summary as JSON text, for a format that cannot hold tagged variants.
pub(crate) mod as_json {
    use serde::{Deserialize, Deserializer, Serializer, de, ser};

    use super::ReadSummary;

    pub(crate) fn serialize<S: Serializer>(
        summary: &ReadSummary,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        to.serialize_str(&serde_json::to_string(summary).map_err(ser::Error::custom)?)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<ReadSummary, D::Error> {
        serde_json::from_str(&String::deserialize(from)?).map_err(de::Error::custom)
    }
}
