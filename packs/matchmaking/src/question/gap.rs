//! What stands between a question and its answer.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A message lists at most this many of the values or columns that the user could have meant.
const MAX_LISTED: usize = 20;

/// A reason why a question is answered in part, or not at all.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Gap {
    /// Nothing in the question names what an audit measures.
    NotAboutMatches,
    /// The question is too long to read.
    TooLong { most_words: usize },
    /// These words may narrow the question, and were left out.
    NotUnderstood { words: Vec<String> },
    /// The question also asks about these things, which an audit does not measure.
    NotMeasured { words: Vec<String> },
    /// It asks about a change, and does not say when.
    NeedsDate,
    /// It gives no exact day for a change, so this one was taken.
    AssumedDate { date: String },
    /// It asks for two comparisons at once, so this column's groups were taken together.
    SecondComparison { field: String },
    /// It names this player too, and a report has one player's page.
    SecondPlayer { player: String },
    /// It leaves out something that no flags can leave out.
    CannotLeaveOut { words: String },
    /// It lists periods with other days between them.
    SeparatePeriods,
    /// It asks which group stands out, and names no column to group by.
    NeedsColumn,
    /// The log has no such column.
    MissingColumn { field: String, known: Vec<String> },
    /// The column has no such value.
    UnknownValue { field: String, value: String, known: Vec<String> },
    /// The log has no such player.
    UnknownPlayer { player: String },
    /// It names dates, and the log has none.
    NoTimes,
    /// The date to compare at has no matches on one side. The others are the first and last days chosen.
    DateOutside { date: String, first: String, last: String },
    /// No match fits these flags. The dates are the log's first and last days, when it has any.
    NoMatches { flags: String, first: Option<String>, last: Option<String> },
}

pub(super) fn listed(names: &[String]) -> Vec<String> {
    names.iter().take(MAX_LISTED).cloned().collect()
}

impl Gap {
    pub(super) fn missing_column(field: &str, columns: &[String]) -> Self {
        Self::MissingColumn { field: field.to_owned(), known: listed(columns) }
    }

    /// Whether any figure given would answer another question than the one asked.
    pub(crate) fn prevents_answer(&self) -> bool {
        !matches!(
            self,
            Self::NotUnderstood { .. }
                | Self::NotMeasured { .. }
                | Self::NeedsColumn
                | Self::AssumedDate { .. }
                | Self::SecondComparison { .. }
                | Self::SecondPlayer { .. }
        )
    }
}
