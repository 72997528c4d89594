//! Reading stdin.

use std::io::{BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::Error;

const MAX_LINE_BYTES: u64 = 16 << 20;

/// Each line as soon as it arrives, without its ending.
pub(super) fn lines() -> impl Iterator<Item = Result<String, Error>> {
    let mut stdin =
        BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(std::io::stdin()));
    let mut is_over = false;
    (1..).map_while(move |number: u64| {
        let mut line = String::new();
        let refuse =
            |problem: String| Some(Err(Error::Invalid(format!("stdin, line {number}: {problem}"))));
        let read =
            if is_over { Ok(0) } else { stdin.by_ref().take(MAX_LINE_BYTES).read_line(&mut line) };
        // Only after bad UTF-8 is the start of the next line known.
        is_over = read.as_ref().map_or_else(
            |error| error.kind() != std::io::ErrorKind::InvalidData,
            |&size| size as u64 == MAX_LINE_BYTES,
        );
        match read {
            Ok(0) => None,
            Ok(size) if size as u64 == MAX_LINE_BYTES => {
                refuse(format!("it is over the limit of {MAX_LINE_BYTES} bytes"))
            }
            Ok(_) => Some(Ok(line.trim_end_matches(['\r', '\n']).to_owned())),
            Err(error) => refuse(error.to_string()),
        }
    })
}
