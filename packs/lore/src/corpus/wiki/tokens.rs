//! Cuts wikitext at its brackets, and pairs them, in linear time.

use std::sync::LazyLock;

use regex::Regex;

use crate::corpus::error::{MAX_NESTING, ReadError};
use crate::corpus::markup::pattern;

static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let whole = |name| format!(r"<{name}(?:\s[^<>/]*)?>.*?(?:</{name}\s*>|\z)");
    let elements =
        ["nowiki", "includeonly", "templatedata", "style", "script", "syntaxhighlight", "source"]
            .map(whole)
            .join("|");
    pattern(&format!(
        r"(?is)<!--.*?(?:-->|\z)|{elements}|<ref(?:\s[^<>]*)?>|</ref\s*>|\{{\{{|\}}\}}|\[\[|\]\]|\||\n"
    ))
});

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bracket {
    Template,
    /// `{{{1|default}}}`, on a template's own page.
    Parameter,
    Link,
    Footnote,
}

#[derive(Clone, Copy)]
pub(super) enum Token<'a> {
    Text(&'a str),
    /// The inside of `<nowiki>`.
    Literal(&'a str),
    Open(Bracket),
    Close(Bracket),
    Pipe,
    Newline,
}

const NOTHING: Token = Token::Text("");

/// Each token with its offset. A bracket without a partner is dropped.
pub(super) fn tokens(text: &str) -> Result<Vec<(Token<'_>, usize)>, ReadError> {
    let mut tokens = Vec::new();
    // Each bracket that waits for its partner, with its place among the tokens.
    let mut open: Vec<(Bracket, usize)> = Vec::new();
    let mut at = 0;
    while let Some(found) = MARK.find_at(text, at) {
        tokens.push((Token::Text(&text[at..found.start()]), at));
        at = found.end();
        let in_parameter = matches!(open.last(), Some((Bracket::Parameter, _)));
        let token = token_of(found.as_str(), &text[at..], in_parameter);
        if let Token::Open(Bracket::Parameter) | Token::Close(Bracket::Parameter) = token {
            // The third brace belongs to the token too.
            at += 1;
        }
        let paired = match token {
            Token::Open(_) if open.len() == MAX_NESTING => return Err(ReadError::too_deep()),
            Token::Open(bracket) => {
                open.push((bracket, tokens.len()));
                NOTHING
            }
            Token::Close(bracket) => match open.iter().rposition(|(own, _)| *own == bracket) {
                Some(depth) => {
                    let (_, start) = open[depth];
                    tokens[start].0 = Token::Open(bracket);
                    open.truncate(depth);
                    token
                }
                None => NOTHING,
            },
            _ => token,
        };
        tokens.push((paired, found.start()));
    }
    tokens.push((Token::Text(&text[at..]), at));
    tokens.push((Token::Newline, text.len()));
    Ok(tokens)
}

fn token_of<'a>(mark: &'a str, rest: &str, in_parameter: bool) -> Token<'a> {
    match mark.to_lowercase().as_str() {
        "\n" => Token::Newline,
        "|" => Token::Pipe,
        "{{" if rest.starts_with('{') && !rest.starts_with("{{") => Token::Open(Bracket::Parameter),
        "}}" if rest.starts_with('}') && in_parameter => Token::Close(Bracket::Parameter),
        "{{" => Token::Open(Bracket::Template),
        "}}" => Token::Close(Bracket::Template),
        "[[" => Token::Open(Bracket::Link),
        "]]" => Token::Close(Bracket::Link),
        tag if tag.starts_with("<ref") && !tag.ends_with("/>") => Token::Open(Bracket::Footnote),
        tag if tag.starts_with("</ref") => Token::Close(Bracket::Footnote),
        tag if tag.starts_with("<nowiki") => {
            let inner = mark.split_once('>').map_or("", |(_, inner)| inner);
            Token::Literal(inner.rsplit_once("</").map_or(inner, |(inner, _)| inner))
        }
        _ => NOTHING,
    }
}
