//! A file's bytes as UTF-8, unpacked and within limits.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};

use crate::text::{self, Encoding};
use crate::{Compression, FileRange};

use super::fault::Fault;

const MAX_UNPACKED_GIB: u64 = 16;
/// The header must lie within this many bytes of the start.
const OPENING_BYTES: u64 = 256 << 10;

/// A file of text that can be read from its start again and again.
#[derive(Debug, Clone)]
pub struct TextFile {
    /// The bytes.
    pub bytes: FileRange,
    /// How they are compressed.
    pub compression: Option<Compression>,
    /// The encoding that the user named, if any.
    pub encoding: Option<Encoding>,
}

impl TextFile {
    fn decoded(&self) -> impl Read + use<> {
        let bytes = self.bytes.clone();
        let unpacked = match self.compression {
            Some(compression) => compression.unpack(bytes),
            None => Box::new(bytes),
        };
        text::stream(unpacked, self.encoding)
    }

    /// Plain UTF-8 in pieces of about `piece_bytes`, each of whole lines. Any other text is one piece.
    pub fn split_at_lines(&self, piece_bytes: u64) -> io::Result<Vec<Self>> {
        let mut mark = Vec::new();
        self.bytes.slice(0, 2).read_to_end(&mut mark)?;
        let is_utf16 = matches!(mark[..], [0xff, 0xfe] | [0xfe, 0xff]);
        if self.compression.is_some() || self.encoding.is_some() || is_utf16 {
            return Ok(vec![self.clone()]);
        }
        let mut pieces = Vec::new();
        let mut start = 0;
        while start < self.bytes.size() {
            let middle = start.saturating_add(piece_bytes);
            let rest_of_line =
                BufReader::new(self.bytes.slice(middle, u64::MAX)).skip_until(b'\n')?;
            let end = middle + rest_of_line as u64;
            pieces.push(Self { bytes: self.bytes.slice(start, end), ..self.clone() });
            start = end;
        }
        Ok(pieces)
    }

    /// No fewer than the text's lines, or a number over `at_most`. A line may end in CR, LF or both.
    pub fn count_lines(&self, at_most: u64) -> io::Result<u64> {
        let count_ends = |bytes: &[u8]| memchr::memchr2_iter(b'\r', b'\n', bytes).count() as u64;
        Ok(self.count(count_ends, at_most)? + 1)
    }

    /// No fewer than the values of JSON or the tags of PGN in the text, or a number over `at_most`.
    pub fn count_values(&self, at_most: u64) -> io::Result<u64> {
        self.count(crate::count_values, at_most)
    }

    fn count(&self, count_in: fn(&[u8]) -> u64, at_most: u64) -> io::Result<u64> {
        let mut text = self.bounded();
        let mut chunk = vec![0; 1 << 16];
        let mut count = 0;
        while count <= at_most {
            let size = text.read(&mut chunk)?;
            if size == 0 {
                break;
            }
            count += count_in(&chunk[..size]);
        }
        Ok(count)
    }

    /// The start of the text, to tell its format by.
    pub fn opening(&self) -> Result<String, Fault> {
        let mut bytes = Vec::new();
        self.decoded().take(OPENING_BYTES).read_to_end(&mut bytes)?;
        if bytes.contains(&0) {
            let cause = "this is not CSV, JSON, Parquet, PGN, a workbook, an SQLite database or an archive of them. \
                         For UTF-16 with no byte order mark, pass --map encoding=utf-16le";
            return Err(cause.to_owned().into());
        }
        if bytes.trim_ascii().is_empty() {
            return Err("the file is empty".to_owned().into());
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// The text from its start. The caller zeroes `row_bytes` after each row.
    pub(super) fn read<'a>(
        &self,
        row_bytes: &'a Cell<u64>,
        max_row_mib: u64,
    ) -> impl Read + use<'a> {
        LimitedRows { text: self.bounded(), row_bytes, max_row_mib }
    }

    fn bounded(&self) -> impl Read + use<> {
        LimitedText { text: self.decoded(), total: 0 }
    }
}

struct LimitedText<R> {
    text: R,
    total: u64,
}

impl<R: Read> Read for LimitedText<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.total > MAX_UNPACKED_GIB << 30 {
            return Err(io::Error::other(format!(
                "it is over the limit of {MAX_UNPACKED_GIB} GiB of text"
            )));
        }
        let count = self.text.read(buffer)?;
        self.total += count as u64;
        Ok(count)
    }
}

struct LimitedRows<'a, R> {
    text: R,
    row_bytes: &'a Cell<u64>,
    max_row_mib: u64,
}

impl<R: Read> Read for LimitedRows<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.row_bytes.get() > self.max_row_mib << 20 {
            let limit = self.max_row_mib;
            return Err(io::Error::other(format!(
                "a row is over the limit of {limit} MiB; is a quote left open?"
            )));
        }
        let count = self.text.read(buffer)?;
        self.row_bytes.update(|bytes| bytes + count as u64);
        Ok(count)
    }
}
