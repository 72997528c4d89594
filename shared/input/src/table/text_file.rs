//! A file's bytes as UTF-8, unpacked and within limits.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read, Seek};

use crate::Compression;
use crate::text::{self, Encoding};

use super::fault::Fault;

const MAX_UNPACKED_GIB: u64 = 16;
/// The header must lie within this many bytes of the start.
const OPENING_BYTES: u64 = 256 << 10;

/// A file of text that can be read from its start again and again.
pub struct TextFile<'a> {
    /// The bytes.
    pub file: &'a File,
    /// Whether they are compressed.
    pub gzip: bool,
    /// The encoding that the user named, if any.
    pub encoding: Option<Encoding>,
}

impl TextFile<'_> {
    fn decoded(&self) -> io::Result<impl Read> {
        let mut file = self.file;
        file.rewind()?;
        let bytes: Box<dyn Read> =
            if self.gzip { Compression::Gzip.unpack(file) } else { Box::new(file) };
        Ok(text::stream(bytes, self.encoding))
    }

    /// The start of the text, to tell its format by.
    pub fn opening(&self) -> Result<String, Fault> {
        let mut bytes = Vec::new();
        self.decoded()?.take(OPENING_BYTES).read_to_end(&mut bytes)?;
        if bytes.contains(&0) {
            let cause = "this is not CSV, TSV, JSON or Parquet. Export a workbook as CSV, unpack an archive, \
                         and for UTF-16 with no byte order mark pass --map encoding=utf-16le";
            return Err(cause.to_owned().into());
        }
        if bytes.trim_ascii().is_empty() {
            return Err("the file is empty".to_owned().into());
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// The text from its start. The caller zeroes `row_bytes` after each row.
    pub(super) fn read<'b>(
        &'b self,
        row_bytes: &'b Cell<u64>,
        max_row_mib: u64,
    ) -> io::Result<impl Read + 'b> {
        Ok(Limited { text: self.decoded()?, total: 0, row_bytes, max_row_mib })
    }
}

struct Limited<'a, R> {
    text: R,
    total: u64,
    row_bytes: &'a Cell<u64>,
    max_row_mib: u64,
}

impl<R: Read> Read for Limited<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.row_bytes.get() > self.max_row_mib << 20 {
            let limit = self.max_row_mib;
            return Err(io::Error::other(format!(
                "a row is over the limit of {limit} MiB; is a quote left open?"
            )));
        }
        if self.total > MAX_UNPACKED_GIB << 30 {
            return Err(io::Error::other(format!(
                "it is over the limit of {MAX_UNPACKED_GIB} GiB of text"
            )));
        }
        let count = self.text.read(buffer)?;
        self.total += count as u64;
        self.row_bytes.update(|bytes| bytes + count as u64);
        Ok(count)
    }
}
