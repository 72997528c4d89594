//! Why the router refuses a request.

use questline_api::{ErrorCode, Problem};
use questline_core::id::{ContentHash, RunId};
use questline_core::message::DecodeError;
use questline_core::plan::PlanError;
use questline_core::port::PortError;

/// Why the router refuses a request. Clients see it as a [`Problem`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RouterError {
    /// The request cannot be used as it is.
    #[error("{0}")]
    Invalid(String),
    /// The caller may not do this.
    #[error("{0}")]
    Forbidden(String),
    /// The upload is over the limit.
    #[error("{0}")]
    TooLarge(String),
    /// The store has no run of this id.
    #[error(
        "there is no run {0}: it expired, was deleted, was lost or damaged in its store, or never existed"
    )]
    NoSuchRun(RunId),
    /// The file or input is not held.
    #[error("{0}")]
    NotFound(String),
    /// The request names a file that was not uploaded, or has expired.
    #[error("input {0} is not held; upload it and submit again")]
    MissingInput(ContentHash),
    /// The run's state, or an earlier use of the idempotency key, does not allow this.
    #[error("{0}")]
    Conflict(String),
    /// The cluster or the batch has as many unfinished runs as it may.
    #[error("too many runs are unfinished; submit again shortly")]
    Full,
    /// The stored run is damaged, or from a newer release.
    #[error("the stored run cannot be used: {0}")]
    Unreadable(#[from] DecodeError),
    /// A server does not answer, or has no room.
    #[error(transparent)]
    Unavailable(#[from] PortError),
}

impl From<serde_json::Error> for RouterError {
    fn from(error: serde_json::Error) -> Self {
        DecodeError::Malformed(error.to_string()).into()
    }
}

impl From<PlanError> for RouterError {
    fn from(error: PlanError) -> Self {
        Self::Invalid(error.0)
    }
}

impl From<RouterError> for Problem {
    fn from(error: RouterError) -> Self {
        let code = match error {
            RouterError::Invalid(_) => ErrorCode::Invalid,
            RouterError::Forbidden(_) => ErrorCode::Unauthorized,
            RouterError::TooLarge(_) => ErrorCode::TooLarge,
            RouterError::NoSuchRun(_) | RouterError::NotFound(_) => ErrorCode::NotFound,
            RouterError::MissingInput(_) => ErrorCode::MissingInput,
            RouterError::Conflict(_) => ErrorCode::Conflict,
            RouterError::Full => ErrorCode::Full,
            RouterError::Unreadable(_) => ErrorCode::Unreadable,
            RouterError::Unavailable(error) => return error.into(),
        };
        Self::new(code, error)
    }
}
