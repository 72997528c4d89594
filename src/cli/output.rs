//! Writing to the terminal, whose reader may have gone away.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use questline_core::message::encode;
use serde::Serialize;

use crate::Error;

/// False when nobody reads stdout any more, as after `| head`.
pub(super) fn print(bytes: &[u8]) -> Result<bool, Error> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        written => written
            .map(|()| true)
            .map_err(|error| Error::Failed(format!("cannot write to stdout: {error}"))),
    }
}

pub(super) fn json_line(value: &impl Serialize) -> Result<bool, Error> {
    print(&[&encode(value)[..], b"\n"].concat())
}

pub(super) fn pretty(value: &impl Serialize) -> Result<Vec<u8>, Error> {
    Ok((serde_json::to_string_pretty(value).map_err(Error::failed)? + "\n").into_bytes())
}

/// Users' text must not move the cursor or recolour the terminal.
pub(super) fn plain(text: impl Display) -> String {
    text.to_string().replace(char::is_control, " ")
}

pub(super) fn line(text: impl Display) -> Result<bool, Error> {
    print((plain(text) + "\n").as_bytes())
}

/// Prints one line: the value as JSON, or else the text.
pub(super) fn record(json: bool, value: &impl Serialize, text: impl Display) -> Result<(), Error> {
    if json { json_line(value).map(drop) } else { line(text).map(drop) }
}

pub(super) fn note(text: impl Display) {
    // There is nowhere left to report a failure of stderr.
    let _ = writeln!(std::io::stderr(), "{}", plain(text));
}
