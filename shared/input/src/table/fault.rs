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
        /// The file, where the caller gave several, or one that holds several.
        file: Option<String>,
        /// Counted from 1, as an editor does, header included.
        row: Option<u64>,
        /// What is wrong, and what to do about it.
        cause: String,
    },
}

impl Fault {
    /// A fault in one row.
    pub fn at(row: u64, cause: impl Into<String>) -> Self {
        Self::Bad { file: None, row: Some(row), cause: cause.into() }
    }

    pub(super) fn not_utf8(row: u64) -> Self {
        let advice = "save it as UTF-8, or pass for example --map encoding=windows-1252";
        Self::at(row, format!("the text is not UTF-8; {advice}"))
    }

    /// The fault with its file's name, unless it has one.
    pub fn in_file(mut self, name: &str) -> Self {
        if let Self::Bad { file, .. } = &mut self {
            file.get_or_insert_with(|| name.to_owned());
        }
        self
    }
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self::Bad { file: None, row: None, cause }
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
            None if error.kind() == std::io::ErrorKind::QuotaExceeded => error.to_string().into(),
            None => format!("the file cannot be read to its end: {error}").into(),
        }
    }
}

impl From<csv::Error> for Fault {
    fn from(error: csv::Error) -> Self {
        match error.into_kind() {
            csv::ErrorKind::Io(error) => error.into(),
            other => format!("a row cannot be written as CSV: {other:?}").into(),
        }
    }
}
