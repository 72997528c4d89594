//! Tables of quoted keys and texts: Apple's `.strings`, and Valve's KeyValues.

use std::sync::LazyLock;

use regex::Regex;

use super::entries::{self, Entry};
use crate::corpus::collector::Collector;
use crate::corpus::error::ReadError;
use crate::corpus::markup::{self, pattern};
use crate::corpus::skip::SkipReason;
use crate::corpus::split::Lines;

/// A comment, a platform such as `[$WIN32]`, a string, a bare key, or a sign.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"//.*|(?s:/\*.*?(?:\*/|\z))|\[!?\$.*?\]|(?s:"(?:\\.|[^"\\])*")|[\w.-]+|["{};]"#)
});

pub(in crate::corpus) fn read(text: &str, out: &mut Collector) -> Result<(), ReadError> {
    let numbers = Lines::of(text);
    let mut found = Vec::new();
    let mut waiting_key = None;
    for token in TOKEN.find_iter(text) {
        let word = token.as_str();
        let inside = word.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(word);
        match word {
            "\"" => {
                return Err(SkipReason::UnclosedQuote { line: numbers.at(token.start()) }.into());
            }
            "{" | "}" | ";" => waiting_key = None,
            _ if word.starts_with(['/', '[']) => {}
            _ => match waiting_key.take() {
                None => waiting_key = Some(inside),
                Some("Language") => {}
                Some(key) => found.push(Entry {
                    key: key.to_owned(),
                    text: markup::strip(inside),
                    location: numbers.span(&token.range()).to_string(),
                }),
            },
        }
    }
    entries::write(&found, out)
}
