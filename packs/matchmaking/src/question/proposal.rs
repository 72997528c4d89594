//! A language model's reading of the question. The model sees the question, and nothing of the log.

use questline_messages::language;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::contents::Contents;
use super::plan::{Filter, Metric};
use super::terms::{self, Meaning, Term};
use super::vocabulary::{Cue, Vocabulary};

/// The plan as a model fills it. Each text is copied from the question, so that it can be checked.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Proposal {
    /// False when the question is not about a game's matches, ratings, queue or players' conduct.
    pub about_matches: bool,
    /// What is asked about. Empty for a general audit.
    #[schemars(length(max = 4))]
    pub metrics: Vec<Metric>,
    /// The groups that the question names. Two values of one field are compared.
    #[schemars(length(max = 4))]
    pub groups: Vec<Filter>,
    /// The words for the first day to report on.
    pub from: Option<String>,
    /// The words for the last day to report on.
    pub to: Option<String>,
    /// Whether it asks what a change, patch or experiment did.
    pub about_a_change: bool,
    /// The words for the day of that change.
    pub change_date: Option<String>,
    /// The name of the one player that it asks about.
    pub player: Option<String>,
    /// Words that narrow the question and fit none of the other fields.
    #[schemars(length(max = 8))]
    pub left_over: Vec<String>,
}

impl Proposal {
    /// Refuses a proposal that holds a name or a date which the question does not.
    pub(crate) fn checked(self, question: &str) -> Result<Self, String> {
        let asked = language::words(question);
        let values = self.groups.iter().flat_map(|group| &group.values);
        let others = [&self.from, &self.to, &self.change_date, &self.player].into_iter().flatten();
        for text in values.chain(others).chain(&self.left_over) {
            let words = language::words(text);
            if words.is_empty() || !asked.windows(words.len()).any(|run| run == words) {
                return Err("its plan holds words that the question does not".to_owned());
            }
        }
        let is_column_name = |field: &str| {
            (1..=30).contains(&field.len())
                && field.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_')
        };
        if !self.groups.iter().all(|group| is_column_name(&group.field)) {
            return Err("its plan names a column that cannot be one".to_owned());
        }
        Ok(self)
    }

    /// The proposal as a question's terms, so that it meets the same rules and the same log.
    pub(super) fn terms(&self, vocabulary: &Vocabulary, contents: &Contents) -> Vec<Term<'_>> {
        let cue = |cue| Term { meaning: Meaning::Cue(cue), typed: "" };
        let mut all = vec![cue(Cue::Audit)];
        all.extend(self.metrics.iter().map(|metric| cue(Cue::Metric(*metric))));
        for Filter { field, values } in &self.groups {
            for value in values {
                all.push(Term {
                    meaning: value_of(field, value, vocabulary, contents),
                    typed: value,
                });
            }
        }
        if let Some(player) = &self.player {
            all.push(Term { meaning: Meaning::Player(player.clone()), typed: player });
        }
        if self.about_a_change {
            all.extend([cue(Cue::Event), cue(Cue::Past)]);
        }
        let dates =
            [(Cue::Since, &self.from), (Cue::Until, &self.to), (Cue::Event, &self.change_date)];
        for (lead, words) in dates {
            let Some(words) = words else { continue };
            let mut meanings =
                terms::cut(words, vocabulary, contents).into_iter().map(|term| term.meaning);
            let date = meanings.find(|meaning| matches!(meaning, Meaning::Date(_)));
            all.extend([
                cue(lead),
                Term { meaning: date.unwrap_or(Meaning::Unknown), typed: words },
            ]);
        }
        for words in &self.left_over {
            all.extend([cue(Cue::Ordinary), Term { meaning: Meaning::Unknown, typed: words }]);
        }
        all
    }
}

/// The model can only guess at a column's name, so the column that holds the value comes first.
fn value_of(field: &str, value: &str, vocabulary: &Vocabulary, contents: &Contents) -> Meaning {
    match &terms::cut(value, vocabulary, contents)[..] {
        [Term { meaning: meaning @ Meaning::Value { .. }, .. }] => meaning.clone(),
        _ => Meaning::Value { field: field.to_owned(), value: value.to_owned() },
    }
}
