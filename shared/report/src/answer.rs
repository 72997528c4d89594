//! A report's answer to the question that was asked.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The answer with which a report opens.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ReportAnswer {
    /// How much of the question the data can answer.
    pub status: AnswerStatus,
    /// The answer in a few sentences. Unless it is whole, this says what to supply.
    pub text: String,
    /// For a question on a text: the bare name or phrase.
    #[serde(default)]
    pub short: Option<String>,
    /// For a question on a text: the ids of the passages that the answer rests on.
    #[serde(default)]
    pub evidence: Vec<String>,
}

impl ReportAnswer {
    /// With no short form and no passages.
    pub fn new(status: AnswerStatus, text: impl Into<String>) -> Self {
        Self { status, text: text.into(), short: None, evidence: Vec::new() }
    }
}

/// How much of a question the data can answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum AnswerStatus {
    /// All of it.
    Answered,
    /// Some of it.
    Partly,
    /// None of it.
    Cannot,
}
