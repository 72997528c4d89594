//! The library's one error.

use std::fmt::Display;
use std::path::Path;

use questline_api::{ErrorCode, Problem};
use questline_core::pack::RegistryError;
use questline_core::port::PortError;
use questline_knowledge::KnowledgeBaseError;

/// Why there is no report.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The question, a file or a setting cannot be used as it is.
    #[error("{0}")]
    Invalid(String),
    /// The work was accepted and did not succeed.
    #[error("{0}")]
    Failed(String),
    /// The router wants a token, or another one.
    #[error("{0}")]
    Unauthorized(String),
    /// A server cannot be reached, or has no room.
    #[error("{0}")]
    Unavailable(String),
}

impl Error {
    pub(crate) fn invalid(problem: impl Display) -> Self {
        Self::Invalid(problem.to_string())
    }

    pub(crate) fn failed(problem: impl Display) -> Self {
        Self::Failed(problem.to_string())
    }

    pub(crate) fn in_file(path: &Path, problem: impl Display) -> Self {
        Self::Invalid(format!("{}: {problem}", path.display()))
    }

    /// The same error, after the name of what it concerns.
    pub(crate) fn about(mut self, name: &str) -> Self {
        let (Self::Invalid(text)
        | Self::Failed(text)
        | Self::Unauthorized(text)
        | Self::Unavailable(text)) = &mut self;
        text.insert_str(0, &format!("{name}: "));
        self
    }

    pub(crate) fn writing(path: &Path, problem: impl Display) -> Self {
        Self::Failed(format!("cannot write {}: {problem}", path.display()))
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        match problem.code {
            ErrorCode::Invalid | ErrorCode::TooLarge => Self::Invalid(problem.error),
            ErrorCode::Unauthorized => Self::Unauthorized(problem.error),
            ErrorCode::Unavailable | ErrorCode::Full | ErrorCode::StorageFull => {
                Self::Unavailable(problem.error)
            }
            _ => Self::Failed(problem.error),
        }
    }
}

impl From<PortError> for Error {
    fn from(error: PortError) -> Self {
        Self::Unavailable(error.to_string())
    }
}

impl From<KnowledgeBaseError> for Error {
    fn from(error: KnowledgeBaseError) -> Self {
        Problem::from(error).into()
    }
}

impl From<RegistryError> for Error {
    fn from(error: RegistryError) -> Self {
        Self::invalid(error)
    }
}
