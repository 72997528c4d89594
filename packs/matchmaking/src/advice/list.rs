//! The list of risks and actions, and how each part adds to it.

use questline_messages::{Message, Text};
use questline_report::{Cursor, Statement};

use super::conclusion::{Action, Risk, Severity};

/// The priority of an action without which there can be no verdict.
pub(super) const FIRST: f64 = 1.0;
/// The priority of an action that touches few matches, or whose reach is unknown.
pub(super) const MINOR: f64 = 0.002;

/// The gravest risks and the most valuable actions come first.
#[derive(Default)]
pub(crate) struct Advice {
    pub risks: Vec<Risk>,
    pub actions: Vec<Action>,
}

impl Advice {
    /// The topics in the knowledge base that bear on it.
    pub(crate) fn topics(&self) -> impl Iterator<Item = &str> {
        let of_actions = self.actions.iter().map(|action| action.topic.as_str());
        of_actions.chain(self.risks.iter().map(|risk| risk.topic.as_str()))
    }

    /// Starts advice on a topic of the knowledge base, with its figures read from `place`.
    pub(super) fn about<'s, 'a, T>(
        &'s mut self,
        topic: &'static str,
        place: &Cursor<'a, T>,
    ) -> Writer<'s, 'a, T> {
        Writer { advice: self, topic, place: place.clone() }
    }
}

/// Adds advice on one topic.
pub(super) struct Writer<'s, 'a, T> {
    advice: &'s mut Advice,
    topic: &'static str,
    place: Cursor<'a, T>,
}

impl<T> Writer<'_, '_, T> {
    pub(super) fn risk(
        &mut self,
        severity: Severity,
        title: impl Wording<T>,
        evidence: impl Wording<T>,
    ) -> &mut Self {
        self.advice.risks.push(Risk {
            topic: self.topic.to_owned(),
            severity,
            title: title.at(&self.place).text,
            evidence: evidence.at(&self.place),
        });
        self
    }

    pub(super) fn action(
        &mut self,
        priority: f64,
        title: impl Wording<T>,
        change: impl Wording<T>,
        effect: impl Wording<T>,
    ) {
        self.advice.actions.push(Action {
            topic: self.topic.to_owned(),
            priority,
            title: title.at(&self.place).text,
            change: change.at(&self.place),
            expected_effect: effect.at(&self.place),
        });
    }
}

/// A catalogue's message, or a `String` made of several. Such a string must hold no text from a user.
pub(super) trait Wording<T> {
    fn at(self, place: &Cursor<T>) -> Statement;
}

impl<T> Wording<T> for Message<T> {
    fn at(self, place: &Cursor<T>) -> Statement {
        place.statement(self)
    }
}

impl<T> Wording<T> for Text {
    fn at(self, place: &Cursor<T>) -> Statement {
        place.statement(self)
    }
}

impl<T> Wording<T> for String {
    fn at(self, place: &Cursor<T>) -> Statement {
        place.statement_from(&self)
    }
}

/// A slot for the figure at `place`, as an argument of a message that draws on several places.
pub(super) fn slot<T>(place: &Cursor<T>, format: &str) -> String {
    format!("{{{}:{format}}}", place.pointer())
}
