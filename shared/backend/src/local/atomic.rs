//! Changes that no reader sees half made, in memory and on disk.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// No lock here is held across anything that can leave its data half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Replaces a file in one move, so that no reader or crash finds half of it.
pub(super) fn replace(path: &Path, content: &[u8]) -> std::io::Result<std::fs::File> {
    let mut temporary = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    std::io::Write::write_all(&mut temporary, content)?;
    Ok(temporary.persist(path)?)
}
