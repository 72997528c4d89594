//! What a report says about how a file was read.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum DropReason {
    Duplicate,
    /// One player is on two teams.
    SelfMatch,
    MissingResult,
    /// Fewer than two teams.
    OneSided,
    MissingPlayer,
    MissingTeam,
    MissingMatchId,
    MissingTime,
    /// Teammates have different results, or every side won.
    ConflictingResult,
    /// Rows of one match are more than a day apart.
    ConflictingTime,
    /// A repeated header, a note or a total.
    NotData,
}

impl ReadSummary {
    /// Rows left out that stood for something. A duplicate or a total loses nothing.
    pub(crate) fn unusable_rows(&self) -> u64 {
        let lost = self
            .dropped
            .iter()
            .filter(|(reason, _)| !matches!(reason, DropReason::Duplicate | DropReason::NotData));
        lost.map(|(_, rows)| rows).sum()
    }
}
