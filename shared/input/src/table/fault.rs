//! Why a table could not be read.

use questline_core::monitor::Cancelled;

/// What stopped the reading of a table. The caller adds the file's name.
#[derive(Debug)]
pub enum Fault {
    /// The run was cancelled.
    Cancelled,
    /// The disk failed; the same file may read well on another try.
    Io(std::io::Error),
    /// The file, or what the user said of it, is at fault.
    Bad {
        /// Counted from 1, as an editor does, header included.
        row: Option<u64>,
        /// What is wrong, and what to do about it.
        cause: String,
    },
}

impl Fault {
    /// A fault in one row.
    pub fn at(row: u64, cause: impl Into<String>) -> Self {
        Self::Bad { row: Some(row), cause: cause.into() }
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
