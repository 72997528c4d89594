//! How a call to a port fails.

use std::fmt::Display;
use std::io::{self, ErrorKind};

/// A server could not be reached, or refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{service}: {problem}")]
pub struct PortError {
    /// Such as Redis.
    pub service: &'static str,
    /// What it said, or why it did not answer.
    pub problem: String,
    /// It has no room, so a repeat helps only once some is made.
    pub is_full: bool,
}

impl PortError {
    /// An error of this service.
    pub fn new(service: &'static str, problem: impl Display) -> Self {
        Self { service, problem: problem.to_string(), is_full: false }
    }

    /// This service has no room.
    pub fn full(service: &'static str, problem: impl Display) -> Self {
        Self { is_full: true, ..Self::new(service, problem) }
    }

    /// An error of a folder. `problem` is what to say of `error`.
    pub fn of_disk(service: &'static str, error: &io::Error, problem: impl Display) -> Self {
        Self { is_full: is_disk_full(error), ..Self::new(service, problem) }
    }
}

/// Whether a write failed for want of space.
pub fn is_disk_full(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge
    )
}

/// What a call to a port gives.
pub type PortResult<T> = Result<T, PortError>;
