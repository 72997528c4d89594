//! What a report says about how a file was read.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Reading {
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
    /// The first 50 columns that were not used.
    pub ignored_columns: Vec<String>,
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

impl Reading {
    /// Rows left out that stood for something. A duplicate or a total loses nothing.
    pub(crate) fn unusable_rows(&self) -> u64 {
        let lost = self
            .dropped
            .iter()
            .filter(|(reason, _)| !matches!(reason, DropReason::Duplicate | DropReason::NotData));
        lost.map(|(_, rows)| rows).sum()
    }
}

impl fmt::Display for DropReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Duplicate => "duplicate",
            Self::SelfMatch => "a player on both sides",
            Self::MissingResult => "no result",
            Self::OneSided => "only one side",
            Self::MissingPlayer => "no player",
            Self::MissingTeam => "no team",
            Self::MissingMatchId => "no match id",
            Self::MissingTime => "no time",
            Self::ConflictingResult => "results that contradict each other",
            Self::ConflictingTime => "one match id on different days",
            Self::NotData => "a repeated header, note or total",
        })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Warning {
    /// Of `changes` rating changes that tell, `agreeing` follow the result of their own row.
    PostMatchRating {
        agreeing: u64,
        changes: u64,
    },
    PlaceholderRatings {
        count: u64,
    },
    /// The team label gives the result away, so labels are not sides.
    LabelTellsResult {
        label: String,
    },
    NoTimes,
    RoundedTimes {
        matches: u64,
    },
    AnonymousPlayers {
        seats: u64,
    },
    ReusedMatchIds {
        matches: u64,
    },
    RepeatedRowsKept {
        rows: u64,
    },
    NamesMergedByCase {
        names: u64,
    },
    /// An optional column that was found by its name holds something else.
    UnusableColumn {
        column: String,
        value: String,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PostMatchRating { agreeing, changes } => write!(
                f,
                "rating_before looks like a post-match value: {agreeing} of {changes} rating changes follow the result \
                 of their own match. It would leak results, so it was not used."
            ),
            Self::PlaceholderRatings { count } => {
                write!(f, "{count} ratings of 0 or -1 were taken to mean \"unrated\".")
            }
            Self::LabelTellsResult { label } => {
                write!(
                    f,
                    "The team label \"{label}\" gives the result away, so no side advantage is measured."
                )
            }
            Self::NoTimes => {
                f.write_str("The log has no times, so matches were taken in file order.")
            }
            Self::RoundedTimes { matches } => write!(
                f,
                "The times of {matches} matches are rounded to 10,000 seconds, as a spreadsheet does to Unix times. \
                 Hours are unknown, and tied matches were taken in file order."
            ),
            Self::AnonymousPlayers { seats } => {
                write!(
                    f,
                    "{seats} team members have no id. Each counts as a player with one match."
                )
            }
            Self::ReusedMatchIds { matches } => {
                write!(
                    f,
                    "{matches} matches reuse the id of a different match. They were kept, with a suffix on the id."
                )
            }
            Self::RepeatedRowsKept { rows } => write!(
                f,
                "{rows} rows repeat an earlier row. With no match id or time of day to tell, they were kept as rematches."
            ),
            Self::NamesMergedByCase { names } => write!(
                f,
                "{names} player names differ from another only in letter case, and were merged with it. \
                 To keep them apart, pass --map player_case=exact."
            ),
            Self::UnusableColumn { column, value } => {
                write!(
                    f,
                    "The column \"{column}\" was not used, since it holds values such as \"{value}\"."
                )
            }
        }
    }
}
