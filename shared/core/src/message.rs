//! What travels on the work queues. A message is only a reminder: the store holds the truth.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::FORMAT;
use crate::id::{RunId, SkillId, Traceparent};

/// Asks a worker to try a step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StepMessage {
    /// The version of this message's layout.
    pub format: u32,
    /// The run that the step belongs to.
    pub run_id: RunId,
    /// What to run.
    pub skill: SkillId,
    /// Its position in the run's steps.
    pub step: usize,
    /// How many times the step has been handed out, this one included.
    pub dispatch: u32,
    /// How many messages of this dispatch were lost.
    pub resends: u32,
    /// The steps whose outputs it reads.
    pub needs: Vec<usize>,
    /// The size of the files that it will open.
    pub input_bytes: u64,
    /// Its worker must run nothing beside it.
    pub alone: bool,
    /// When it was queued.
    #[serde(default)]
    pub sent_at: crate::Timestamp,
    /// The trace that the step's span joins.
    pub traceparent: Traceparent,
}

impl StepMessage {
    /// Where it is published.
    pub fn subject(&self) -> String {
        self.skill.subject()
    }

    /// The same for a repeated publish, and new for a retry or a resend.
    pub fn id(&self) -> String {
        format!("{}-{}-{}-{}", self.run_id, self.step, self.dispatch, self.resends)
    }
}

/// Asks a router to look at a run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DoneMessage {
    /// The version of this message's layout.
    pub format: u32,
    /// The run with a new outcome.
    pub run_id: RunId,
    /// The trace that the router's span joins.
    pub traceparent: Traceparent,
}

/// Why a message or a stored value cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    /// A later release wrote it, in this format.
    #[error("it has format {0}, and this release reads up to {FORMAT}: upgrade Questline")]
    Newer(u32),
    /// It is damaged.
    #[error("it cannot be read: {0}")]
    Malformed(String),
}

/// Reads anything that starts with a `format`, unless a newer release wrote it.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, DecodeError> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let malformed = |error: serde_json::Error| DecodeError::Malformed(error.to_string());
    // What this release wrote needs no first pass.
    static CURRENT: LazyLock<String> = LazyLock::new(|| format!("{{\"format\":{FORMAT},"));
    if bytes.starts_with(CURRENT.as_bytes()) {
        return serde_json::from_slice(bytes).map_err(malformed);
    }
    match serde_json::from_slice::<Versioned>(bytes).map_err(malformed)?.format {
        format if format > FORMAT => Err(DecodeError::Newer(format)),
        _ => serde_json::from_slice(bytes).map_err(malformed),
    }
}

/// For this workspace's own types, which hold nothing that JSON cannot.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("plain data serialises")
}
