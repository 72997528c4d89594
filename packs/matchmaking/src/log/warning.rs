//! What a reader should know of the choices made in reading a file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
    QuitsNotInEveryFile {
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
    NewestFirst,
    RatingsRunBackwards {
        against: u64,
        changes: u64,
    },
    FixedRatings,
    PlacesFromZero {
        column: String,
    },
    ResultIsFirstSides {
        column: String,
        side: String,
    },
    RostersSplit {
        separator: String,
    },
    SharedName {
        name: String,
        matches: u64,
    },
    UnclearWaitUnit {
        column: String,
    },
    NeverMatched {
        tickets: u64,
    },
    NoWaitOrOutcome {
        tickets: u64,
    },
    Remakes {
        matches: u64,
    },
    Forfeits {
        matches: u64,
    },
    Walkovers {
        matches: u64,
    },
    AnnulledMatches {
        matches: u64,
    },
    MatchesWithNoWinner {
        matches: u64,
    },
    /// A rare label is one slip of the hand from a common one.
    NearMissLabel {
        field: String,
        rare: String,
        common: String,
        count: u64,
    },
    QuestionMarkIsAName,
    /// A rare status that is not known to mean "not played".
    UnknownStatus {
        column: String,
        value: String,
    },
    /// Nothing but this score says who won.
    HighestScoreWins {
        column: String,
    },
    /// Files or sheets beside the log hold something else. `names` are the first few.
    FilesSkipped {
        files: u64,
        names: String,
    },
    /// An optional column that was found by its name holds something else.
    UnusableColumn {
        column: String,
        value: String,
    },
}
