//! How a call to a port fails.

use std::fmt::Display;

/// A server could not be reached, or refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{service}: {problem}")]
pub struct PortError {
    /// Such as Redis.
    pub service: &'static str,
    /// What it said, or why it did not answer.
    pub problem: String,
}

impl PortError {
    /// An error of this service.
    pub fn new(service: &'static str, problem: impl Display) -> Self {
        Self { service, problem: problem.to_string() }
    }
}

/// What a call to a port gives.
pub type PortResult<T> = Result<T, PortError>;
