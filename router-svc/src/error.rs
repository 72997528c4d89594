use questline_core::id::{ContentHash, RunId};
use questline_core::message::DecodeError;
use questline_core::port::PortError;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RouterError {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("there is no run {0}: it expired, was lost with Redis's data, or never existed")]
    NoSuchRun(RunId),
    #[error("{0}")]
    NotFound(String),
    #[error("input {0} is not held; upload it and submit again")]
    MissingInput(ContentHash),
    #[error("{0}")]
    Conflict(String),
    #[error("too many runs are unfinished; submit again shortly")]
    Full,
    #[error("the stored run cannot be used: {0}")]
    Unreadable(#[from] DecodeError),
    #[error(transparent)]
    Unavailable(#[from] PortError),
}

impl From<serde_json::Error> for RouterError {
    fn from(error: serde_json::Error) -> Self {
        DecodeError::Malformed(error.to_string()).into()
    }
}
