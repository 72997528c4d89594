//! Reading and replacing the user's text files.

use std::path::{Path, PathBuf};

use crate::Error;

/// A file could not be written.
#[derive(Debug)]
pub(crate) struct WriteError {
    path: PathBuf,
    error: std::io::Error,
}

impl WriteError {
    pub(crate) fn at(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        let path = path.to_owned();
        |error| Self { path, error }
    }

    /// No other file would fit either.
    pub(crate) fn is_disk_full(&self) -> bool {
        questline_core::port::is_disk_full(&self.error)
    }
}

impl From<WriteError> for Error {
    fn from(WriteError { path, error }: WriteError) -> Self {
        Self::writing(&path, error)
    }
}

pub(crate) fn read(path: &Path, max_bytes: u64) -> Result<String, Error> {
    questline_input::text::read_file(path, max_bytes).map_err(|error| Error::in_file(path, error))
}

/// Replaces a file in one move, so that a reader or an interruption never finds half of it.
pub(crate) fn replace(path: &Path, content: &[u8]) -> Result<(), Error> {
    Ok(try_replace(path, content)?)
}

/// As [`replace`], for a caller that asks why it failed. A failure leaves no draft.
pub(crate) fn try_replace(path: &Path, content: &[u8]) -> Result<(), WriteError> {
    let draft = path.with_file_name(format!(".partial-{}", std::process::id()));
    let replaced = std::fs::write(&draft, content).and_then(|()| std::fs::rename(&draft, path));
    if replaced.is_err() {
        // It may never have been made.
        let _ = std::fs::remove_file(&draft);
    }
    replaced.map_err(WriteError::at(path))
}
