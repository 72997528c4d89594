//! Mozilla's Fluent.

use fluent_syntax::ast::{self, Expression, InlineExpression, Pattern, PatternElement};
use foldhash::HashMap;

use super::entries::{self, Entry};
use crate::corpus::branches::{CLOSE, OPEN, OR};
use crate::corpus::collector::Collector;
use crate::corpus::error::{MAX_NESTING, ReadError};
use crate::corpus::markup;
use crate::corpus::skip::SkipReason;
use crate::corpus::split::Lines;
use crate::text::SLOT;

/// A term is a name that many messages repeat, so a longer one is left as a slot.
const MAX_TERM_BYTES: usize = 200;

type Terms<'a> = HashMap<&'a str, String>;

pub(in crate::corpus) fn read(text: &str, out: &mut Collector) -> Result<(), ReadError> {
    // The parser calls itself for each bracket, and sets no limit of its own.
    if deepest_nesting(text) > MAX_NESTING {
        return Err(ReadError::too_deep());
    }
    let numbers = Lines::of(text);
    let line_of = |slice: &str| numbers.at(slice.as_ptr().addr() - text.as_ptr().addr());
    let resource = fluent_syntax::parser::parse(text).unwrap_or_else(|(partial, _)| partial);
    let mut terms = Terms::default();
    for entry in &resource.body {
        if let ast::Entry::Term(term) = entry {
            terms.insert(term.id.name, shown(&term.value, &Terms::default()));
        }
    }
    let mut found = Vec::new();
    let mut malformed = Vec::new();
    let mut add = |key: String, name: &str, value: &Pattern<&str>| {
        let text = markup::strip(&shown(value, &terms));
        found.push(Entry { key, text, location: format!("line {}", line_of(name)) });
    };
    for entry in &resource.body {
        match entry {
            ast::Entry::Message(message) => {
                let name = message.id.name;
                if let Some(value) = &message.value {
                    add(name.to_owned(), name, value);
                }
                for attribute in &message.attributes {
                    add(
                        format!("{name}.{}", attribute.id.name),
                        attribute.id.name,
                        &attribute.value,
                    );
                }
            }
            ast::Entry::Term(term) => add(format!("-{}", term.id.name), term.id.name, &term.value),
            ast::Entry::Junk { content } => malformed.push(line_of(content)),
            _ => {}
        }
    }
    out.skip_lines(&malformed, SkipReason::NotAnEntry);
    entries::write(&found, out)
}

/// An upper bound: inside an entry, every bracket that opens counts until one closes.
fn deepest_nesting(text: &str) -> usize {
    let mut depth = 0_usize;
    let mut deepest = 0;
    for line in text.lines() {
        if line.starts_with(char::is_alphabetic) && line.contains('=') {
            depth = 0;
        }
        for letter in line.chars() {
            match letter {
                '{' | '(' => depth += 1,
                '}' | ')' => depth = depth.saturating_sub(1),
                _ => {}
            }
            deepest = deepest.max(depth);
        }
    }
    deepest
}

fn shown(pattern: &Pattern<&str>, terms: &Terms) -> String {
    let mut text = String::new();
    for element in &pattern.elements {
        match element {
            // A long message is wrapped in its file.
            PatternElement::TextElement { value } => text += &value.replace('\n', " "),
            PatternElement::Placeable { expression } => text += &placed(expression, terms),
        }
    }
    text
}

fn placed(expression: &Expression<&str>, terms: &Terms) -> String {
    match expression {
        Expression::Select { variants, .. } => {
            let wordings: Vec<_> =
                variants.iter().map(|variant| shown(&variant.value, terms)).collect();
            format!("{OPEN}{}{CLOSE}", wordings.join(&OR.to_string()))
        }
        Expression::Inline(
            InlineExpression::StringLiteral { value } | InlineExpression::NumberLiteral { value },
        ) => (*value).to_owned(),
        Expression::Inline(InlineExpression::TermReference { id, .. }) => {
            let term = terms.get(id.name).filter(|term| term.len() <= MAX_TERM_BYTES);
            term.map_or(SLOT, String::as_str).to_owned()
        }
        Expression::Inline(_) => SLOT.to_owned(),
    }
}
