//! The answer to a run's question, and the findings of a check, as report.json holds them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The answer to the question as it was asked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Answer {
    /// How far the input answers the question.
    pub status: AnswerStatus,
    /// The answer or, where there is no whole one, what to supply.
    pub text: String,
    /// The bare name or phrase, if the answer has one.
    #[serde(default)]
    pub short: Option<String>,
    /// The ids of the passages that it rests on.
    #[serde(default)]
    pub evidence: Vec<String>,
}

impl Answer {
    /// With no short form and no passages.
    pub fn new(status: AnswerStatus, text: impl Into<String>) -> Self {
        Self { status, text: text.into(), short: None, evidence: Vec::new() }
    }
}

/// How far the input answers the question.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AnswerStatus {
    /// In full.
    Answered,
    /// In part, or with doubt.
    Partly,
    /// Not at all.
    Cannot,
}

/// A place where new text contradicts canon.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ReportFinding")]
pub struct Finding {
    /// The id of the new text's passage.
    pub draft_id: String,
    /// `number`, `date`, `family`, `deed`, `place`, `alive` or `fact`.
    pub kind: String,
    /// The new text's sentence.
    pub quote: String,
    /// What canon says.
    pub evidence: Vec<FindingQuote>,
}

/// Canon's words against a sentence of the new text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FindingQuote {
    /// The passage's id.
    pub id: String,
    /// Verbatim from the passage.
    pub quote: String,
}
