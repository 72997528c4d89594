//! Every refusal has the same JSON shape.

use questline_core::port::PortError;
use questline_knowledge::KnowledgeBaseError;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The kind of a refusal, for programs to branch on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// The request cannot be used as it is.
    Invalid,
    /// The request or the upload is over the router's limit.
    TooLarge,
    /// With 401, the token is missing or wrong. With 403, it may not do this, or another site's page made the call.
    Unauthorized,
    /// There is no such run, file or route.
    NotFound,
    /// The request names a file that the router does not hold. Upload it and submit again.
    MissingInput,
    /// The run's state, or an earlier use of the idempotency key, does not allow this.
    Conflict,
    /// Too many runs are unfinished. Submit again shortly.
    Full,
    /// The stored run cannot be decoded.
    Unreadable,
    /// A store has too little room for new work, until an operator makes some or data expires.
    StorageFull,
    /// A server does not answer. Try again shortly.
    #[serde(other)]
    Unavailable,
}

/// Why a request was refused.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{error}")]
pub struct Problem {
    /// The kind of refusal.
    pub code: ErrorCode,
    /// What went wrong, in words for the user.
    pub error: String,
}

impl Problem {
    /// A refusal of any kind.
    pub fn new(code: ErrorCode, error: impl ToString) -> Self {
        Self { code, error: error.to_string() }
    }

    /// The request cannot be used as it is.
    pub fn invalid(error: impl ToString) -> Self {
        Self::new(ErrorCode::Invalid, error)
    }

    /// A server does not answer.
    pub fn unavailable(error: impl ToString) -> Self {
        Self::new(ErrorCode::Unavailable, error)
    }
}

impl From<PortError> for Problem {
    fn from(error: PortError) -> Self {
        let code = if error.is_full { ErrorCode::StorageFull } else { ErrorCode::Unavailable };
        Self::new(code, error)
    }
}

impl From<KnowledgeBaseError> for Problem {
    fn from(error: KnowledgeBaseError) -> Self {
        match error {
            KnowledgeBaseError::Refused(problem) => Self::invalid(problem),
            other => Self::unavailable(other),
        }
    }
}
