//! Reading stdin.

use questline_input::text;

use crate::Error;

const MAX_LINE_BYTES: u64 = 16 << 20;

/// Each line as soon as it arrives, without its ending.
pub(super) fn lines() -> impl Iterator<Item = Result<String, Error>> {
    text::lines(std::io::stdin(), MAX_LINE_BYTES).zip(1_u64..).map(|(line, number)| {
        line.map_err(|problem| Error::Invalid(format!("stdin, line {number}: {problem}")))
    })
}
