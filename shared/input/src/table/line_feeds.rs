//! One kind of line ending, whatever the file has.

use std::io::Read;

/// Ends every line, the last too, with one line feed, since that is all that the readers count lines by.
pub(super) struct LineFeeds<R> {
    text: R,
    /// The last byte that was read, as the file has it.
    previous: u8,
}

impl<R> LineFeeds<R> {
    pub(super) fn new(text: R) -> Self {
        Self { text, previous: b'\n' }
    }
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        loop {
            let count = self.text.read(buffer)?;
            if count == 0 {
                let ended = matches!(std::mem::replace(&mut self.previous, b'\n'), b'\r' | b'\n');
                return if ended { Ok(0) } else { b"\n".as_slice().read(buffer) };
            }
            if self.previous != b'\r' && !buffer[..count].contains(&b'\r') {
                self.previous = buffer[count - 1];
                return Ok(count);
            }
            let mut kept = 0;
            for index in 0..count {
                let byte = buffer[index];
                if (std::mem::replace(&mut self.previous, byte), byte) != (b'\r', b'\n') {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}
