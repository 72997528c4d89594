//! Bethesda's binary tables: `.STRINGS`, `.DLSTRINGS` and `.ILSTRINGS`.
//!
//! Each holds a count, the size of its texts, an id and an offset for each entry, and the texts.

use questline_input::text::{self, Encoding};

use super::entries::{self, Entry};
use crate::corpus::collector::Collector;
use crate::corpus::error::ReadError;
use crate::corpus::markup;
use crate::corpus::skip::SkipReason;

const HEADER_BYTES: usize = 8;
const ENTRY_BYTES: usize = 8;

fn number_at(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

/// Apple's text files end in `.strings` too, but only in this format do the sizes add up.
pub(in crate::corpus) fn is_table(bytes: &[u8]) -> bool {
    let sizes = number_at(bytes, 0).zip(number_at(bytes, 4));
    sizes.is_some_and(|(count, size)| HEADER_BYTES + count * ENTRY_BYTES + size == bytes.len())
}

pub(in crate::corpus) fn read(
    bytes: &[u8],
    extension: &str,
    out: &mut Collector,
) -> Result<(), ReadError> {
    let damaged = || SkipReason::Damaged { cause: "an entry lies outside the table".into() };
    let texts_start = HEADER_BYTES + number_at(bytes, 0).ok_or_else(damaged)? * ENTRY_BYTES;
    // In the two tables of long texts, each text follows its length.
    let length_bytes = if extension == "strings" { 0 } else { 4 };
    let mut offsets_read = foldhash::HashSet::default();
    let mut bytes_read = 0;
    let mut found = Vec::new();
    for at in (HEADER_BYTES..texts_start).step_by(ENTRY_BYTES) {
        let (id, offset) =
            number_at(bytes, at).zip(number_at(bytes, at + 4)).ok_or_else(damaged)?;
        if !offsets_read.insert(offset) {
            continue;
        }
        let rest = bytes.get(texts_start + offset + length_bytes..).ok_or_else(damaged)?;
        let raw = rest.split(|byte| *byte == 0).next().unwrap_or_default();
        bytes_read += raw.len();
        if bytes_read > bytes.len() {
            return Err(SkipReason::Damaged { cause: "its entries overlap".into() }.into());
        }
        // The games read a text as UTF-8 when it is, and else in the Western code page.
        let decoded = text::decode(raw)
            .unwrap_or_else(|_| text::decode_lossy(raw, Encoding::named("windows-1252")));
        let key = format!("{id:08X}");
        let text = markup::strip(&decoded.replace("\r\n", "\n"));
        found.push(Entry { location: format!("string {key}"), key, text });
    }
    entries::write(&found, out)
}
