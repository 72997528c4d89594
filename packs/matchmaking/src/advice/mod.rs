//! Turns findings into risks and actions. Every figure in their wording is a place in core analysis's output.

mod abuse;
mod quality;
mod queue;
mod rating;
mod stated;
mod verdict;

use questline_report::{Cursor, Statement};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::verdict::{disclosure, evidence_chain, reason};
use crate::findings::Findings;

/// The same words in English and in Vietnamese.
pub(crate) type Wording = (&'static str, &'static str);

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Severity {
    High,
    Medium,
    Low,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Risk {
    /// The topic under which the knowledge base has sources on it.
    pub topic: String,
    pub severity: Severity,
    pub title: String,
    pub evidence: Statement,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Action {
    /// The topic under which the knowledge base has sources on it.
    pub topic: String,
    /// Orders the actions: roughly the share of matches that it would improve. It is not a measurement.
    pub priority: f64,
    pub title: String,
    pub change: Statement,
    pub expected_effect: Statement,
}

/// The gravest risks and the most valuable actions come first.
#[derive(Default)]
pub(crate) struct Advice {
    pub risks: Vec<Risk>,
    pub actions: Vec<Action>,
}

impl Advice {
    /// `analysis` is at the top of the output that `findings` were read from.
    pub(crate) fn on(findings: &Findings, analysis: &Cursor) -> Self {
        let mut advice = Self::default();
        verdict::advise(&mut advice, findings, analysis);
        stated::advise(&mut advice, findings, analysis);
        quality::advise(&mut advice, findings, analysis);
        rating::advise(&mut advice, findings, analysis);
        queue::advise(&mut advice, findings, analysis);
        abuse::advise(&mut advice, findings, analysis);
        advice.risks.sort_by_key(|risk| risk.severity);
        advice.actions.sort_by(|a, b| b.priority.total_cmp(&a.priority));
        advice
    }

    pub(crate) fn topics(&self) -> impl Iterator<Item = &str> {
        let of_actions = self.actions.iter().map(|action| action.topic.as_str());
        of_actions.chain(self.risks.iter().map(|risk| risk.topic.as_str()))
    }

    fn about<'s, 'a>(&'s mut self, topic: &'static str, place: Cursor<'a>) -> Subject<'s, 'a> {
        Subject { advice: self, topic, place }
    }
}

/// Adds advice on one topic, worded from one place in the output.
struct Subject<'s, 'a> {
    advice: &'s mut Advice,
    topic: &'static str,
    place: Cursor<'a>,
}

impl Subject<'_, '_> {
    fn title(&self, (english, vietnamese): Wording) -> String {
        self.place.language().pick(english, vietnamese).to_owned()
    }

    fn risk(self, severity: Severity, title: Wording, evidence: (&str, &str)) -> Self {
        self.advice.risks.push(Risk {
            topic: self.topic.to_owned(),
            severity,
            title: self.title(title),
            evidence: self.place.statement(evidence.0, evidence.1),
        });
        self
    }

    fn action(self, priority: f64, title: Wording, change: (&str, &str), effect: (&str, &str)) {
        self.advice.actions.push(Action {
            topic: self.topic.to_owned(),
            priority,
            title: self.title(title),
            change: self.place.statement(change.0, change.1),
            expected_effect: self.place.statement(effect.0, effect.1),
        });
    }
}

/// An action without which there can be no verdict.
const FIRST: f64 = 1.0;
/// An action that touches few matches, or whose reach is unknown.
const MINOR: f64 = 0.002;
