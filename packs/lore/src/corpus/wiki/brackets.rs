//! Replaces what nests in wikitext (templates, links, footnotes) with what it shows.

use super::line::{Aside, Line};
use super::template::Position;
use super::tokens::{Bracket, Token, tokens};
use super::{inline, template};
use crate::corpus::collector::Collector;
use crate::corpus::error::ReadError;
use crate::corpus::split::{LineSpan, Lines};

pub(super) fn expand(
    text: &str,
    first_line: usize,
    title: &str,
    out: &mut Collector,
) -> Result<Vec<Line>, ReadError> {
    let numbers = Lines::of(text);
    let mut lines = Vec::new();
    let mut line = Line { span: LineSpan::one(first_line), ..Line::default() };
    // For each open bracket, its parts so far.
    let mut open: Vec<Vec<String>> = Vec::new();
    for (token, offset) in tokens(text)? {
        let shown = match (token, open.last_mut()) {
            (Token::Text(text), _) => text.to_owned(),
            (Token::Literal(text), _) => inline::escape(text),
            (Token::Open(_), _) => {
                open.push(vec![String::new()]);
                continue;
            }
            (Token::Pipe, Some(parts)) => {
                parts.push(String::new());
                continue;
            }
            (Token::Pipe, None) => "|".to_owned(),
            (Token::Newline, Some(_)) => "\n".to_owned(),
            (Token::Newline, None) => {
                out.check()?;
                line.span.last = first_line + numbers.at(offset) - 1;
                let next = Line { span: LineSpan::one(line.span.last + 1), ..Line::default() };
                lines.push(std::mem::replace(&mut line, next));
                continue;
            }
            (Token::Close(bracket), _) => {
                let Some(parts) = open.pop() else { continue };
                let opens_line = open.is_empty() && line.text.trim().is_empty();
                let position = position(opens_line, &text[offset..]);
                close(bracket, &parts, position, title, &mut line, out)
            }
        };
        let innermost = open.last_mut().and_then(|parts| parts.last_mut());
        innermost.unwrap_or(&mut line.text).push_str(&shown);
    }
    Ok(lines)
}

/// What a pair of brackets shows in its line.
fn close(
    bracket: Bracket,
    parts: &[String],
    position: Position,
    title: &str,
    line: &mut Line,
    out: &mut Collector,
) -> String {
    match bracket {
        Bracket::Template => template::expand(parts, title, position, line),
        Bracket::Parameter => parts.get(1).cloned().unwrap_or_default(),
        Bracket::Link => inline::link(parts, &mut line.asides, out),
        Bracket::Footnote => {
            line.asides.push(Aside { text: parts.join("|"), speaker: None });
            String::new()
        }
    }
}

/// `rest` is the page from the closing bracket on.
fn position(opens_line: bool, rest: &str) -> Position {
    let after = rest.trim_start_matches(['}', ' ', '\t', '\r']);
    if !opens_line {
        Position::Inside
    } else if after.is_empty() || after.starts_with(['\n', '{', '<']) {
        Position::Alone
    } else {
        Position::First
    }
}
