//! Turns a file operation's "not there" into `None`.

use std::io::{self, ErrorKind};

/// A file where a folder of the path should be stays an error.
pub(crate) fn if_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// Also `None` when a file is where a folder of the path should be.
pub(crate) fn if_reachable<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotADirectory => Ok(None),
        other => if_found(other),
    }
}
