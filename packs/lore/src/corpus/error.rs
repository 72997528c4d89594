//! The two ways in which reading stops: for one file, or for the whole corpus.

use std::io;

use questline_core::monitor::Cancelled;
use questline_core::outcome::{Cause, Failure};

use super::skip::SkipReason;

/// How deep JSON, XML and wiki templates may nest. serde_json has the same limit.
pub(super) const MAX_NESTING: usize = 128;

/// Why a corpus could not be read at all.
#[derive(Debug, thiserror::Error)]
pub(crate) enum CorpusError {
    #[error("{0}")]
    BadInput(String),
    #[error("the work was cancelled")]
    Cancelled,
}

/// Why a reader stopped.
#[derive(Debug)]
pub(super) enum ReadError {
    /// This file cannot be read, for a reason that the user is told. Others may still be.
    Skip(SkipReason),
    /// As much was read as an inspection needs.
    Enough,
    /// No more files are read.
    Fatal(CorpusError),
}

impl ReadError {
    pub(super) fn too_deep() -> Self {
        SkipReason::TooDeep { levels: MAX_NESTING }.into()
    }
}

impl From<SkipReason> for ReadError {
    fn from(reason: SkipReason) -> Self {
        Self::Skip(reason)
    }
}

impl From<serde_json::Error> for ReadError {
    fn from(error: serde_json::Error) -> Self {
        match error.to_string() {
            message if message.starts_with("recursion limit") => Self::too_deep(),
            cause => SkipReason::InvalidJson { cause }.into(),
        }
    }
}

impl From<Cancelled> for ReadError {
    fn from(_: Cancelled) -> Self {
        Self::Fatal(CorpusError::Cancelled)
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::QuotaExceeded {
            let message = format!("the corpus is too large: {error}");
            return Self::Fatal(CorpusError::BadInput(message));
        }
        SkipReason::Damaged { cause: error.to_string() }.into()
    }
}

impl From<CorpusError> for Failure {
    fn from(error: CorpusError) -> Self {
        match error {
            CorpusError::Cancelled => Cancelled.into(),
            CorpusError::BadInput(_) => Failure::new(Cause::BadInput, error),
        }
    }
}
