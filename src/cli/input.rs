//! Reading stdin.

use crate::Error;

const MAX_LINE_BYTES: u64 = 16 << 20;

/// Each line as soon as it arrives, without its ending.
pub(super) fn lines() -> impl Iterator<Item = Result<String, Error>> {
    let lines = questline_input::text::lines(std::io::stdin(), MAX_LINE_BYTES);
    lines.zip(1u64..).map(|(line, number)| {
        line.map_err(|error| Error::Invalid(format!("stdin, line {number}: {error}")))
    })
}
