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
        separator: char,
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
    /// An optional column that was found by its name holds something else.
    UnusableColumn {
        column: String,
        value: String,
    },
}
