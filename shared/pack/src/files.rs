//! A run's files, for a pack that reads plain text.

use std::io::Read;

use questline_core::context::StepContext;
use questline_core::outcome::{Cause, Failure};
use questline_input::text::{self, TextError};

/// The largest file that is read whole.
const MAX_TEXT_BYTES: u64 = 256 << 20;

/// The text of the next file in this role, or `None` when there is none.
pub fn read_text(context: &mut StepContext, role: &str) -> Result<Option<String>, Failure> {
    let Some((input, mut file)) = context.take_file(role) else { return Ok(None) };
    let bad_input = |problem| Failure::new(Cause::BadInput, format!("{}: {problem}", input.name));
    if input.blob.size > MAX_TEXT_BYTES {
        return Err(bad_input(TextError::TooLarge { max_bytes: MAX_TEXT_BYTES }));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(|error| Failure::new(Cause::Transient, error))?;
    Ok(Some(text::decode(&bytes).map_err(bad_input)?.into_owned()))
}
