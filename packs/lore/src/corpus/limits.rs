//! Refuses a text that its parser would hold in many times its size, before the parser starts.

use questline_input::{MAX_RECORD_VALUES, count_values};

use super::error::MAX_NESTING;
use super::skip::SkipReason;

const MAX_LINES: u64 = 30_000_000;
const MAX_MARKDOWN_LINES: u64 = 10_000_000;
const MAX_XML_NODES: u64 = 5_000_000;
const MAX_YAML_OR_TOML_MIB: u64 = 64;

/// Each thing counted takes a byte or more, so a short text is not searched.
fn at_most(limit: u64, text: &str, count: impl FnOnce() -> u64) -> Result<(), SkipReason> {
    let is_over = text.len() as u64 > limit && count() > limit;
    if is_over { Err(SkipReason::TooMany { limit }) } else { Ok(()) }
}

fn occurrences(text: &str, mark: &str) -> u64 {
    memchr::memmem::find_iter(text.as_bytes(), mark).count() as u64
}

/// For the readers that keep the place of every line.
pub(super) fn check_lines(text: &str) -> Result<(), SkipReason> {
    at_most(MAX_LINES, text, || occurrences(text, "\n"))
}

pub(super) fn check_markdown(text: &str) -> Result<(), SkipReason> {
    at_most(MAX_MARKDOWN_LINES, text, || occurrences(text, "\n"))
}

/// For JSON that is parsed whole.
pub(super) fn check_record(json: &str) -> Result<(), SkipReason> {
    at_most(MAX_RECORD_VALUES, json, || count_values(json.as_bytes()))
}

/// For JSON that is read in pieces, where no parser sees the whole depth.
pub(super) fn check_nesting(json: &str) -> Result<(), SkipReason> {
    let mut depth = 0_usize;
    let mut is_in_string = false;
    let mut is_escaped = false;
    for byte in json.as_bytes() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b'[' | b'{' if depth == MAX_NESTING => {
                return Err(SkipReason::TooDeep { levels: depth });
            }
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

/// Counts the ends of elements, and attributes.
pub(super) fn check_xml(text: &str) -> Result<(), SkipReason> {
    let marks = ["</", "/>", "=\"", "='"];
    at_most(MAX_XML_NODES, text, || marks.iter().map(|mark| occurrences(text, mark)).sum())
}

pub(super) fn check_yaml(text: &str) -> Result<(), SkipReason> {
    if text.len() as u64 > MAX_YAML_OR_TOML_MIB << 20 {
        return Err(SkipReason::TooLarge { mebibytes: MAX_YAML_OR_TOML_MIB });
    }
    Ok(())
}

pub(super) fn check_toml(text: &str) -> Result<(), SkipReason> {
    check_yaml(text)?;
    at_most(MAX_RECORD_VALUES, text, || count_values(text.as_bytes()) + occurrences(text, "\n"))
}
