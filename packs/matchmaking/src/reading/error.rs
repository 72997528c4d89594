//! Why a file could not be read.

use questline_core::monitor::Cancelled;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ReadError {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// The disk failed; the same file may read well on another try.
    #[error("{file}: {source}")]
    Io { file: String, source: std::io::Error },
    /// The file or its map is at fault. `row` counts from 1, as an editor does, header included.
    #[error("{file}{}: {cause}", row.map(|row| format!(", row {row}")).unwrap_or_default())]
    BadInput { file: String, row: Option<u64>, cause: String },
}

/// A `ReadError` that does not yet know its file.
#[derive(Debug)]
pub(super) enum Fault {
    Cancelled,
    Io(std::io::Error),
    Bad { row: Option<u64>, cause: String },
}

impl Fault {
    pub(super) fn at(row: u64, cause: impl Into<String>) -> Self {
        Self::Bad { row: Some(row), cause: cause.into() }
    }

    pub(super) fn in_file(self, name: &str) -> ReadError {
        let file = name.to_owned();
        match self {
            Self::Cancelled => ReadError::Cancelled(Cancelled),
            Self::Io(source) => ReadError::Io { file, source },
            Self::Bad { row, cause } => ReadError::BadInput { file, row, cause },
        }
    }
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self::Bad { row: None, cause }
    }
}

impl From<Cancelled> for Fault {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl From<std::io::Error> for Fault {
    /// Only the system's own errors are the disk's fault. The rest come from unpacking, or from a limit.
    fn from(error: std::io::Error) -> Self {
        match error.raw_os_error() {
            Some(_) => Self::Io(error),
            None => format!("the file cannot be read to its end: {error}").into(),
        }
    }
}
