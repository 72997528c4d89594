//! A file's bytes, gathered so that a file past the limit is never held.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, Write};

use questline_input::text::{self, TextError};

use super::skip::SkipReason;

/// More than this waits in a temporary file until its size is known.
const HELD_BYTES: usize = 16 << 20;

#[derive(Default)]
pub(super) struct Spool {
    /// The bytes after those in the file.
    held: Vec<u8>,
    file: Option<File>,
}

impl Spool {
    pub(super) fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.held.len() + bytes.len() > HELD_BYTES {
            let file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
            self.file.insert(file).write_all(&self.held)?;
            self.held.clear();
        }
        self.held.extend_from_slice(bytes);
        Ok(())
    }

    /// All the bytes, while there are few.
    pub(super) fn start(&self) -> &[u8] {
        &self.held
    }

    pub(super) fn into_bytes(self) -> io::Result<Vec<u8>> {
        let Some(mut file) = self.file else { return Ok(self.held) };
        let mut bytes = Vec::with_capacity(file.stream_position()? as usize + self.held.len());
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        bytes.extend_from_slice(&self.held);
        Ok(bytes)
    }
}

/// With one kind of line ending. UTF-8 is not copied.
pub(super) fn text_of(mut bytes: Vec<u8>) -> Result<String, SkipReason> {
    let damaged = |cause: &dyn ToString| SkipReason::Damaged { cause: cause.to_string() };
    let decoded = text::decode(&bytes).map_err(|error| match error {
        TextError::NotText { line } => SkipReason::NotUtf8 { line },
        other => damaged(&other),
    })?;
    match decoded {
        Cow::Owned(text) => bytes = text.into_bytes(),
        Cow::Borrowed(text) => {
            let byte_order_mark = bytes.len() - text.len();
            bytes.drain(..byte_order_mark);
        }
    }
    if bytes.contains(&b'\r') {
        let mut previous = 0;
        bytes.retain_mut(|byte| {
            let ends_pair = previous == b'\r' && *byte == b'\n';
            previous = *byte;
            if *byte == b'\r' {
                *byte = b'\n';
            }
            !ends_pair
        });
    }
    String::from_utf8(bytes).map_err(|error| damaged(&error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_that_waited_in_a_file_come_back_in_order() {
        let chunks = [1, 2, 3].map(|byte| vec![byte; HELD_BYTES / 2 + 1]);
        let mut spool = Spool::default();
        chunks.iter().for_each(|chunk| spool.push(chunk).unwrap());
        assert!(spool.start().len() <= HELD_BYTES);
        assert!(spool.into_bytes().unwrap() == chunks.concat());
    }
}
