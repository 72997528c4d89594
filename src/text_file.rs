//! Reading and replacing the user's text files.

use std::path::Path;

use crate::Error;

pub(crate) fn read(path: &Path, max_bytes: u64) -> Result<String, Error> {
    questline_input::text::read_file(path, max_bytes).map_err(|error| Error::in_file(path, error))
}

/// Replaces a file in one move, so that a reader or an interruption never finds half of it.
pub(crate) fn replace(path: &Path, content: &[u8]) -> Result<(), Error> {
    let temporary = path.with_file_name(format!(".partial-{}", std::process::id()));
    std::fs::write(&temporary, content)
        .and_then(|()| std::fs::rename(&temporary, path))
        .map_err(|error| Error::writing(path, error))
}
