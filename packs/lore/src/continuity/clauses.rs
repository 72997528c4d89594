//! A draft's prose as statements that can be judged one at a time.

use super::words::{ASIDE, CONJUNCTION, PRONOUN};
use crate::text::names::capitalised;
use crate::text::sentences::sentences;
use crate::text::{lower, words};

const FEWEST_WORDS: usize = 3;

pub(super) struct Clause<'t> {
    pub statement: String,
    /// The sentence that it is part of.
    pub sentence: &'t str,
}

/// The clauses that hold a capital. One without can hardly be about anything in canon.
pub(super) fn of(text: &str) -> Vec<Clause<'_>> {
    let mut clauses = Vec::new();
    let mut subject = None;
    for range in sentences(text) {
        let sentence = &text[range];
        if sentence.trim_end_matches(['"', '”']).ends_with('?') {
            continue;
        }
        let resolved = match (sentence.split_once(' '), subject) {
            (Some((first, rest)), Some(name)) if PRONOUN.has(&lower(first)) => {
                format!("{name} {rest}")
            }
            _ => {
                subject = capitalised(sentence)
                    .first()
                    .map(|run| run.text)
                    .filter(|name| sentence.starts_with(name));
                sentence.to_owned()
            }
        };
        let statements = apposition(&resolved)
            .into_iter()
            .chain(resolved.split(['"', '“', '”', ';']).flat_map(main_clauses));
        for statement in statements {
            if words(&statement).count() >= FEWEST_WORDS && !capitalised(&statement).is_empty() {
                clauses.push(Clause { statement, sentence });
            }
        }
    }
    clauses
}

/// "Wren, Ilse's son, ran" says that Wren is Ilse's son.
fn apposition(sentence: &str) -> Option<String> {
    let (name, rest) = sentence.split_once(", ")?;
    let (description, _) = rest.split_once(", ")?;
    let is_name = capitalised(name).first().is_some_and(|run| run.text == name);
    let is_tie = description.starts_with(char::is_uppercase)
        && (description.contains("'s ") || description.contains("’s "));
    (is_name && is_tie).then(|| format!("{name} is {description}"))
}

/// Cuts a sentence at each comma that opens another clause, and leaves out the asides.
fn main_clauses(sentence: &str) -> Vec<String> {
    let mut clauses = vec![String::new()];
    let mut is_aside = false;
    for (position, part) in sentence.split(", ").enumerate() {
        let (first, rest) = part.trim_start().split_once(' ').unwrap_or((part, ""));
        if CONJUNCTION.has(first) {
            clauses.push(rest.to_owned());
            is_aside = false;
        } else if position > 0
            && (ASIDE.has(first)
                || (first.ends_with("ing") && first.starts_with(char::is_lowercase)))
        {
            is_aside = true;
        } else if let Some(clause) = clauses.last_mut() {
            // What follows an aside goes on with the sentence.
            let joint = if is_aside { " " } else { ", " };
            clause.extend([if clause.is_empty() { "" } else { joint }, part]);
            is_aside = false;
        }
    }
    clauses.iter().map(|clause| clause.trim_matches([' ', ',', '.', '!']).to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_becomes_statements() {
        for (text, statements) in [
            ("Ilse built the light, whose lamp is brass.", &["Ilse built the light"][..]),
            ("Ilse, who is tall, built the light.", &["Ilse built the light"]),
            (
                "\"Tobin sank the Petrel,\" he says, \"and Wren saw it.\"",
                &["Tobin sank the Petrel", "Wren saw it"],
            ),
            ("Wren, Ilse's son, ran.", &["Wren is Ilse's son", "Wren, Ilse's son, ran"]),
            ("Ilse came home. She was born in Varn.", &["Ilse came home", "Ilse was born in Varn"]),
            ("Did Ilse build the light? It is tall.", &[]),
        ] {
            assert_eq!(
                of(text).iter().map(|clause| &clause.statement).collect::<Vec<_>>(),
                statements,
                "{text}"
            );
        }
    }
}
