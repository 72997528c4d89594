//! Why a step failed.

use std::any::Any;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Why an attempt, a step or a run failed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// Decides whether it is tried again.
    pub cause: Cause,
    /// For the user.
    pub message: String,
}

/// The kinds of failure.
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
    /// The skill panicked.
    Panic,
    /// The attempt took too long.
    StepDeadline,
    /// The run took too long.
    RunDeadline,
    /// The worker stopped renewing its lease.
    WorkerLost,
    /// An uploaded file was lost, and not sent again in time.
    InputLost,
    /// A hook failed, and hooks are strict.
    Hook,
}

impl Failure {
    /// A failure of this kind.
    pub fn new(cause: Cause, message: impl ToString) -> Self {
        Self { cause, message: message.to_string() }
    }

    /// Whether another attempt may pass.
    pub fn is_retryable(&self) -> bool {
        matches!(
            self.cause,
            Cause::Transient | Cause::Panic | Cause::StepDeadline | Cause::WorkerLost
        )
    }
}

/// The message of a caught panic.
pub fn panic_text(payload: &(dyn Any + Send)) -> String {
    let text = payload
        .downcast_ref::<&str>()
        .copied()
        .or(payload.downcast_ref::<String>().map(String::as_str));
    format!("panicked: {}", text.unwrap_or("no message"))
}
