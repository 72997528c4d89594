//! One `key=text` a line: Java properties, Minecraft's `.lang`, and INI files.

use std::sync::LazyLock;

use regex::Regex;

use super::entries::{self, Entry};
use crate::corpus::collector::Collector;
use crate::corpus::error::ReadError;
use crate::corpus::markup::{self, Rewrites, pattern};
use crate::corpus::role::{Role, is_identifier};
use crate::corpus::skip::SkipReason;
use crate::corpus::split::LineSpan;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::corpus) enum Dialect {
    /// A colon or a space may end the key, and a backslash continues the line.
    Properties,
    /// Minecraft's, Unreal's, Factorio's, and Bethesda's with a tab after the key.
    Ini,
}

static PROPERTY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^((?:\\.|[^\s=:\\])+)\s*[=:]?\s*(.*)$"));
static PROPERTY_ESCAPES: LazyLock<Rewrites> =
    LazyLock::new(|| Rewrites::new(&[(r"\\t", " "), (r"\\([ :=#!])", "$1"), ("''", "'")]));
/// A text in quotation marks ends with them. Any other ends at a comment.
static SETTING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"^([^=\t]+?)\s*[=\t]\s*(?:"(.*?)"\s*(?:(?:[;#]|//).*)?|(.*?)(?:\t+#.*|\s+(?:##|;|//).*)?)$"#,
    )
});

pub(in crate::corpus) fn read(
    text: &str,
    dialect: Dialect,
    out: &mut Collector,
) -> Result<(), ReadError> {
    let mut found = Vec::new();
    let mut malformed = Vec::new();
    let mut lines = (1..).zip(text.lines().map(str::trim));
    while let Some((number, line)) = lines.next() {
        let is_section = line.starts_with('[') && line.ends_with(']');
        if line.is_empty()
            || is_section
            || line.starts_with(['#', '!', ';'])
            || line.starts_with("//")
        {
            continue;
        }
        let mut line = line.to_owned();
        let mut span = LineSpan::one(number);
        while dialect == Dialect::Properties && is_continued(&line) {
            line.pop();
            let Some((last, more)) = lines.next() else { break };
            line.push_str(more);
            span.last = last;
        }
        match key_and_text(&line, dialect) {
            Some((key, _)) if Role::of(key) == Role::Note => out.leave_out_field(key),
            Some((_, text)) if is_identifier(&text) => {}
            Some((key, text)) => {
                let text = markup::strip(&text);
                found.push(Entry { key: key.to_owned(), text, location: span.to_string() });
            }
            None => malformed.push(number),
        }
    }
    out.skip_lines(&malformed, SkipReason::NotAnEntry);
    entries::write(&found, out)
}

/// Two backslashes are one that is shown.
fn is_continued(line: &str) -> bool {
    (line.len() - line.trim_end_matches('\\').len()) % 2 == 1
}

fn key_and_text(line: &str, dialect: Dialect) -> Option<(&str, String)> {
    Some(match dialect {
        Dialect::Properties => {
            let [key, text] = PROPERTY.captures(line)?.extract().1;
            (key, PROPERTY_ESCAPES.apply(text))
        }
        Dialect::Ini => {
            let [key, text] = SETTING.captures(line)?.extract().1;
            (key, text.to_owned())
        }
    })
}
