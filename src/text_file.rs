use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::Error;

/// Reads UTF-8, or UTF-16 that starts with a byte order mark.
pub(crate) fn read(path: &Path, max_bytes: u64) -> Result<String, Error> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::in_file(path, error))?;
    if bytes.len() as u64 > max_bytes {
        return Err(Error::in_file(
            path,
            format!("it is larger than the limit of {max_bytes} bytes"),
        ));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.into_owned()),
        _ => Err(Error::in_file(path, "it is not UTF-8 text; save it as UTF-8")),
    }
}

/// Replaces a file in one move, so that a reader or an interruption never finds half of it.
pub(crate) fn replace(path: &Path, content: &[u8]) -> Result<(), Error> {
    let draft = path.with_file_name(format!(".draft-{}", std::process::id()));
    std::fs::write(&draft, content)
        .and_then(|()| std::fs::rename(&draft, path))
        .map_err(|error| Error::writing(path, error))
}
