//! Paradox's localisation files. They end in `.yml`, but are not YAML.

use std::sync::LazyLock;

use regex::Regex;

use super::entries::{self, Entry};
use crate::corpus::collector::Collector;
use crate::corpus::error::ReadError;
use crate::corpus::markup::{self, Rewrites, pattern};
use crate::corpus::skip::SkipReason;
use crate::text::SLOT;

/// Quotation marks inside a text are not escaped, so it ends at the first one before a comment.
static ENTRY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r##"^([^\s:]+):\d*\s*"(?:(.*?)"(?:\s+#.*)?|(.*)"#.*)$"##));
static CODES: LazyLock<Rewrites> = LazyLock::new(|| {
    Rewrites::new(&[
        // A link to a concept shows its last argument.
        (r"\[\w*(?:Concept|Glossary)\w*\([^\]]*'([^']*)'\s*\)[^\]]*\]", "$1"),
        (r"\[[^\[\]]*\]|\$[\w.@|%+=*-]+\$", SLOT),
        // Icons, colours and styles.
        (r"£[\w|]+£?|@\w+!|§.|#!|#[A-Za-z][\w:;,]* ", ""),
    ])
});

pub(in crate::corpus) fn read(text: &str, out: &mut Collector) -> Result<(), ReadError> {
    let mut found = Vec::new();
    let mut malformed = Vec::new();
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if let Some(entry) = ENTRY.captures(line).filter(|_| !line.starts_with('#')) {
            let [key, text] = entry.extract().1;
            let text = markup::strip(&CODES.apply(text));
            found.push(Entry { key: key.to_owned(), text, location: format!("line {number}") });
        } else if !(line.is_empty() || line.starts_with('#') || line.starts_with("l_")) {
            malformed.push(number);
        }
    }
    out.skip_lines(&malformed, SkipReason::NotAnEntry);
    entries::write(&found, out)
}
