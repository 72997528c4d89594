//! How an attempt at a step ended, and what it left behind.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::degradation::Limitation;
use crate::event::EventKind;
pub use crate::failure::{Cause, Failure, panic_text};
use crate::id::BlobRef;

/// What a worker tells the router. It is small: the output itself stays in the store.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The step gave an output.
    Succeeded {
        /// What the router needs to know of it.
        summary: StepSummary,
        /// What the router should send for it.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        events: Vec<EventKind>,
    },
    /// The attempt failed.
    Failed(Failure),
    /// The worker stopped renewing its lease.
    LeaseLost,
    /// This uploaded file is gone.
    InputLost(BlobRef),
    /// The output of this earlier step is gone.
    OutputLost(usize),
}

/// What a run's state keeps of a step that succeeded.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StepSummary {
    /// The size of its output, for the context budget.
    pub tokens: u64,
    /// The output came from the step cache.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cached: bool,
    /// Why the skill's own gate failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate_problem: Option<String>,
    /// Its output's `verdict`, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<String>,
    /// The shortfalls that it declared.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub limitations: Vec<Limitation>,
    /// The names of the files that it attached.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// Topics on which the knowledge base had nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gaps: Vec<String>,
}

/// A step's output and files as they are stored. Large ones go by reference.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StoredOutput {
    /// The step's JSON.
    pub output: Stored<Box<RawValue>>,
    /// What it attached, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, Stored<String>>,
}

impl StoredOutput {
    /// The blobs that its files and its JSON are in.
    pub fn blobs(&self) -> Vec<BlobRef> {
        let of_files = self.files.values().filter_map(Stored::blob);
        of_files.chain(self.output.blob()).cloned().collect()
    }
}

/// A value, or the place where it is kept.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stored<T> {
    /// The value itself.
    Inline(T),
    /// It is in blob storage.
    Blob(BlobRef),
}

impl<T> Stored<T> {
    /// The reference, for a value in blob storage.
    pub fn blob(&self) -> Option<&BlobRef> {
        match self {
            Self::Inline(_) => None,
            Self::Blob(blob) => Some(blob),
        }
    }
}
