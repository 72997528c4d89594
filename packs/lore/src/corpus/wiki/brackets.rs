//! Resolves what nests in wikitext (templates, links, footnotes) in linear time.

use std::sync::LazyLock;

use regex::Regex;

use super::template::Position;
use super::{inline, template};
use crate::corpus::collector::Collector;
use crate::corpus::markup::pattern;
use crate::corpus::split::{LineSpan, Lines};
use crate::corpus::{Fault, MAX_NESTING};

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let whole = |name| format!(r"<{name}(?:\s[^<>/]*)?>.*?(?:</{name}\s*>|\z)");
    let elements =
        ["nowiki", "includeonly", "templatedata", "style", "script"].map(whole).join("|");
    pattern(&format!(
        r"(?is)<!--.*?(?:-->|\z)|{elements}|<ref(?:\s[^<>]*)?>|</ref\s*>|\{{\{{|\}}\}}|\[\[|\]\]|\||\n"
    ))
});

/// A line as the reader sees it. A template may stretch it over several lines of the file.
#[derive(Default)]
pub(super) struct Line {
    pub(super) text: String,
    pub(super) span: LineSpan,
    pub(super) asides: Vec<Aside>,
    pub(super) notice: Option<String>,
}

/// An infobox, a quotation, a caption or a footnote: it stands apart from its sentence.
pub(super) struct Aside {
    pub(super) text: String,
    pub(super) speaker: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Bracket {
    Template,
    /// `{{{1|default}}}`, on a template's own page.
    Parameter,
    Link,
    Footnote,
}

#[derive(Clone, Copy)]
enum Token<'a> {
    Text(&'a str),
    Literal(&'a str),
    Open(Bracket),
    Close,
    Pipe,
    Newline,
}

/// Each token with its offset. A bracket without a partner is dropped.
fn tokens(text: &str) -> Result<Vec<(Token<'_>, usize)>, Fault> {
    let mut tokens = Vec::new();
    let mut open: Vec<(Bracket, usize)> = Vec::new();
    let mut at = 0;
    while let Some(found) = TOKEN.find_at(text, at) {
        tokens.push((Token::Text(&text[at..found.start()]), at));
        at = found.end();
        let rest = &text[at..];
        let (mut opens, mut closes) = (None, None);
        let mut token = Token::Text("");
        match found.as_str().to_lowercase().as_str() {
            "\n" => token = Token::Newline,
            "|" => token = Token::Pipe,
            "{{" if rest.starts_with('{') && !rest.starts_with("{{") => {
                at += 1;
                opens = Some(Bracket::Parameter);
            }
            "}}" if rest.starts_with('}')
                && open.last().is_some_and(|o| o.0 == Bracket::Parameter) =>
            {
                at += 1;
                closes = Some(Bracket::Parameter);
            }
            "{{" => opens = Some(Bracket::Template),
            "}}" => closes = Some(Bracket::Template),
            "[[" => opens = Some(Bracket::Link),
            "]]" => closes = Some(Bracket::Link),
            tag if tag.starts_with("<ref") && !tag.ends_with("/>") => {
                opens = Some(Bracket::Footnote)
            }
            tag if tag.starts_with("</ref") => closes = Some(Bracket::Footnote),
            tag if tag.starts_with("<nowiki") => {
                let inner = found.as_str().split_once('>').map_or("", |(_, inner)| inner);
                token = Token::Literal(inner.rsplit_once("</").map_or(inner, |(inner, _)| inner));
            }
            _ => {}
        }
        if let Some(bracket) = opens {
            if open.len() == MAX_NESTING {
                return Err(Fault::too_deep());
            }
            open.push((bracket, tokens.len()));
        }
        if let Some(depth) = open.iter().rposition(|(bracket, _)| Some(*bracket) == closes) {
            let (bracket, start) = open[depth];
            tokens[start].0 = Token::Open(bracket);
            token = Token::Close;
            open.truncate(depth);
        }
        tokens.push((token, found.start()));
    }
    tokens.push((Token::Text(&text[at..]), at));
    tokens.push((Token::Newline, text.len()));
    Ok(tokens)
}

pub(super) fn expand(
    text: &str,
    first_line: usize,
    title: &str,
    out: &mut Collector,
) -> Result<Vec<Line>, Fault> {
    let numbers = Lines::of(text);
    let mut lines = Vec::new();
    let mut line = Line { span: LineSpan::one(first_line), ..Line::default() };
    // Each open bracket, with its parts so far.
    let mut open: Vec<(Bracket, Vec<String>)> = Vec::new();
    for (token, offset) in tokens(text)? {
        let shown = match (token, open.last_mut()) {
            (Token::Text(text), _) => text.to_owned(),
            (Token::Literal(text), _) => inline::escape(text),
            (Token::Open(bracket), _) => {
                open.push((bracket, vec![String::new()]));
                continue;
            }
            (Token::Pipe, Some((_, parts))) => {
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
            (Token::Close, _) => {
                let Some((bracket, parts)) = open.pop() else { continue };
                let rest = text[offset..].trim_start_matches(['}', ' ', '\t', '\r']);
                let position = match open.is_empty() && line.text.trim().is_empty() {
                    true if rest.is_empty() || rest.starts_with(['\n', '{', '<']) => {
                        Position::Alone
                    }
                    true => Position::First,
                    false => Position::Inside,
                };
                match bracket {
                    Bracket::Template => template::expand(&parts, title, position, &mut line),
                    Bracket::Parameter => parts.get(1).cloned().unwrap_or_default(),
                    Bracket::Link => inline::link(&parts, &mut line.asides, out),
                    Bracket::Footnote => {
                        line.asides.push(Aside { text: parts.join("|"), speaker: None });
                        continue;
                    }
                }
            }
        };
        let innermost = open.last_mut().and_then(|(_, parts)| parts.last_mut());
        innermost.unwrap_or(&mut line.text).push_str(&shown);
    }
    Ok(lines)
}
