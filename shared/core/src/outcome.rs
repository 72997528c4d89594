//! How an attempt at a step ended, and what it left behind.

use std::any::Any;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::degradation::Limitation;
use crate::event::EventKind;
use crate::id::BlobRef;

/// What a worker tells the router. It is small: the output itself stays in the store.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Succeeded {
        summary: StepSummary,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        events: Vec<EventKind>,
    },
    Failed(Failure),
    /// The worker stopped renewing its lease.
    LeaseLost,
    InputLost(BlobRef),
    /// The output of this earlier step is gone.
    OutputLost(usize),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StepSummary {
    pub tokens: u64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cached: bool,
    /// Why the skill's own gate failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate_problem: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub limitations: Vec<Limitation>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// Topics on which the knowledge base had nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gaps: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub cause: Cause,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// The user's files or values cannot be used. The whole run fails at once.
    BadInput,
    /// It may pass on another attempt.
    Transient,
    /// It would fail the same way again.
    Permanent,
    Panic,
    StepDeadline,
    RunDeadline,
    WorkerLost,
    InputLost,
    Hook,
}

impl Failure {
    pub fn new(cause: Cause, message: impl ToString) -> Self {
        Self { cause, message: message.to_string() }
    }

    pub fn is_retryable(&self) -> bool {
        matches!(
            self.cause,
            Cause::Transient | Cause::Panic | Cause::StepDeadline | Cause::WorkerLost
        )
    }
}

pub fn panic_text(payload: &(dyn Any + Send)) -> String {
    let text = payload
        .downcast_ref::<&str>()
        .copied()
        .or(payload.downcast_ref::<String>().map(String::as_str));
    format!("panicked: {}", text.unwrap_or("no message"))
}

/// A step's output and files as they are stored. Large ones go by reference.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StoredOutput {
    pub output: Stored<Box<RawValue>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, Stored<String>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stored<T> {
    Inline(T),
    Blob(BlobRef),
}

impl<T> Stored<T> {
    pub fn blob(&self) -> Option<&BlobRef> {
        match self {
            Self::Inline(_) => None,
            Self::Blob(blob) => Some(blob),
        }
    }
}
