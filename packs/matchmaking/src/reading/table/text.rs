//! A file's bytes as UTF-8, unpacked and within limits.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read, Seek};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::reading::error::Fault;

const MAX_UNPACKED_GIB: u64 = 16;
/// The header must lie within this many bytes of the start.
const OPENING_BYTES: u64 = 256 << 10;

pub(super) struct TextFile<'a> {
    pub(super) file: &'a File,
    pub(super) gzip: bool,
    pub(super) encoding: Option<&'static Encoding>,
}

impl TextFile<'_> {
    fn decoded(&self) -> io::Result<impl Read> {
        let mut file = self.file;
        file.rewind()?;
        let bytes: Box<dyn Read> =
            if self.gzip { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
        Ok(DecodeReaderBytesBuilder::new()
            .encoding(self.encoding)
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes))
    }

    pub(super) fn opening(&self) -> Result<String, Fault> {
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
