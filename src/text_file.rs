use std::path::Path;

use questline_input::text;

use crate::Error;

/// Reads UTF-8, or UTF-16 that starts with a byte order mark.
pub(crate) fn read(path: &Path, max_bytes: u64) -> Result<String, Error> {
    text::read_file(path, max_bytes).map_err(|error| Error::in_file(path, error))
}

/// Replaces a file in one move, so that a reader or an interruption never finds half of it.
pub(crate) fn replace(path: &Path, content: &[u8]) -> Result<(), Error> {
    let draft = path.with_file_name(format!(".draft-{}", std::process::id()));
    std::fs::write(&draft, content)
        .and_then(|()| std::fs::rename(&draft, path))
        .map_err(|error| Error::writing(path, error))
}
