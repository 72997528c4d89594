//! Why a file could not be read.

use questline_core::monitor::Cancelled;
use questline_core::outcome::{Cause, Failure};
use questline_input::table::Fault;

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

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Self {
        let is_bad_input = matches!(error, ReadError::BadInput { .. });
        Self::new(if is_bad_input { Cause::BadInput } else { Cause::Transient }, error)
    }
}

impl ReadError {
    pub(crate) fn new(fault: Fault, file_name: &str) -> Self {
        let file = file_name.to_owned();
        match fault {
            Fault::Cancelled => Self::Cancelled(Cancelled),
            Fault::Io(source) => Self::Io { file, source },
            Fault::Bad { file: inner, row, cause } => {
                Self::BadInput { file: inner.unwrap_or(file), row, cause }
            }
        }
    }
}
