//! What a reader should know of the choices made in reading a file.

use std::fmt;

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
            Self::NewestFirst => write!(
                f,
                "The file lists the newest matches first, so those that share a time were taken from the bottom up."
            ),
            Self::RatingsRunBackwards { against, changes } => write!(
                f,
                "Matches that share a time seem to be listed newest first: {against} of {changes} rating changes go \
                 against the results. rating_before would leak results, so it was not used. Sort the log from its \
                 oldest match."
            ),
            Self::FixedRatings => write!(
                f,
                "No player's rating ever changes, so it may have been taken after these matches, and was not used. If \
                 it was taken before them, name it with --map rating_before=COLUMN, or rating_a and rating_b."
            ),
            Self::PlacesFromZero { column } => write!(
                f,
                "In the column \"{column}\", 0 was read as first place. If it marks those who did not finish, pass \
                 --map last_place=0."
            ),
            Self::ResultIsFirstSides { column, side } => write!(
                f,
                "In the column \"{column}\", 1 was read as a win for \"{side}\", and 0 as a loss. If it is the \
                 reverse, name the column with --map b_won=COLUMN."
            ),
            Self::RostersSplit { separator } => write!(
                f,
                "Cells were split into players at each \"{separator}\". If it is part of their names, pass --map \
                 roster_separator=none."
            ),
            Self::SharedName { name, matches } => write!(
                f,
                "\"{name}\" is listed twice in {matches} matches. If it stands for bots or unknown players, name it \
                 with --map anonymous=NAME."
            ),
            Self::UnclearWaitUnit { column } => write!(
                f,
                "The waits in \"{column}\" make no sense as seconds, so they were not used. Pass --map wait_unit=ms, \
                 seconds, minutes or days."
            ),
            Self::NeverMatched { tickets } => write!(
                f,
                "{tickets} tickets have no time of matching, and were counted as abandoned."
            ),
            Self::NoWaitOrOutcome { tickets } => write!(
                f,
                "{tickets} tickets have neither a wait nor an outcome, and are in no figure on waits."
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
