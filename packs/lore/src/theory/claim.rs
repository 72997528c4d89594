//! A statement's parts: its names, its numbers, and the words that say what is claimed of them.

use std::ops::Range;

use super::cues::{NUMBER, TITLE, lists};
use super::evidence::Evidence;
use crate::text::lexicon::{AUXILIARY, NEGATION, PREPOSITION, STOP};
use crate::text::names::{Capitalised, capitalised};
use crate::text::terms::terms;
use crate::text::{lower, word_ranges, words};

pub(crate) struct Claim<'a> {
    pub text: &'a str,
    pub names: Vec<&'a str>,
    /// In lower case, without names and stop words.
    pub content: Vec<String>,
}

impl<'a> Claim<'a> {
    /// The evidence tells whether the word that opens the statement is a name. The subject of "is" always counts as one.
    pub(crate) fn new(text: &'a str, evidence: &[Evidence]) -> Self {
        let is_written = |word: &str| {
            let mut texts = evidence.iter().flat_map(Evidence::texts);
            texts.any(|text| words(text).any(|own| without_possessive(own) == word))
        };
        let mut names = Vec::new();
        for run in joined_runs(text) {
            let is_subject = words(text).nth(1).is_some_and(|next| AUXILIARY.has(next))
                && text.starts_with(run.text);
            let is_used_as_name = || is_written(run.text) && !is_written(&lower(run.text));
            let is_name =
                !run.is_opening || run.text.contains(' ') || is_subject || is_used_as_name();
            if is_name && !names.contains(&run.text) {
                names.push(run.text);
            }
        }
        Self { text, content: content_words(text, &names), names }
    }

    /// It only says how two names are related, as "Ilse is Wren's mother" does.
    pub(super) fn is_bare_relation(&self) -> bool {
        self.names.len() >= 2 && self.content.len() <= 2 && numbers(self.text).is_empty()
    }

    /// It only says that someone has or did one of a kind, as "Ilse owns a boat" does. They may have others too.
    pub(super) fn is_one_of_many(&self) -> bool {
        let all: Vec<_> = words(self.text).map(lower).collect();
        let is_object = |pair: &[String]| {
            !lists::BEING.all().contains(&&*pair[0])
                && !PREPOSITION.has(&pair[0])
                && lists::INDEFINITE.all().contains(&&*pair[1])
        };
        self.content.len() <= 3 && numbers(self.text).is_empty() && all.windows(2).any(is_object)
    }
}

/// The runs of capitals. Two with only an initial between them are one, as in "Ilse K Marrow".
fn joined_runs(text: &str) -> Vec<Capitalised<'_>> {
    let mut runs = Vec::<Capitalised>::new();
    let mut last = 0..0;
    for run in capitalised(text) {
        let start = last.end + text[last.end..].find(run.text).unwrap_or_default();
        let between = text[last.end..start].trim_matches([' ', '.']);
        let is_initial =
            between.len() == 1 && between != "I" && between.starts_with(char::is_uppercase);
        last.end = start + run.text.len();
        match runs.last_mut() {
            Some(earlier) if is_initial => earlier.text = &text[last.clone()],
            _ => {
                last.start = start;
                runs.push(run);
            }
        }
    }
    runs
}

fn without_possessive(word: &str) -> &str {
    word.strip_suffix("'s").or(word.strip_suffix("’s")).unwrap_or(word)
}

/// The words in lower case, without stop words and the words of these names.
pub(super) fn content_words(text: &str, names: &[&str]) -> Vec<String> {
    let is_in_name =
        |word| names.iter().any(|name| words(name).any(|own| own == without_possessive(word)));
    let mut content: Vec<_> = words(text).filter(|word| !is_in_name(word)).map(lower).collect();
    content.retain(|word| !STOP.has(word) && !NEGATION.has(word));
    content
}

/// Any part of a name but a title will do: "Ilse" for "Captain Ilse Marrow".
pub(crate) fn mentions(text: &str, name: &str) -> bool {
    let mut parts: Vec<_> =
        words(name).filter(|word| !TITLE.has(&lower(word))).flat_map(terms).collect();
    if parts.is_empty() {
        parts = terms(name);
    }
    let own = terms(text);
    parts.iter().any(|part| own.contains(part))
}

/// Each number as it is written, such as "12,000" or "forty thousand".
pub(crate) fn numbers(text: &str) -> Vec<&str> {
    let mut runs = Vec::<Range<usize>>::new();
    for range in word_ranges(text) {
        let word = &text[range.clone()];
        if !word.starts_with(|first: char| first.is_ascii_digit()) && !NUMBER.has(&lower(word)) {
            continue;
        }
        match runs.last_mut() {
            Some(run) if matches!(&text[run.end..range.start], " " | "-" | "," | ".") => {
                run.end = range.end
            }
            _ => runs.push(range),
        }
    }
    runs.into_iter().map(|run| &text[run]).collect()
}

pub(super) fn is_negated(text: &str) -> bool {
    words(text).map(lower).any(|word| NEGATION.has(&word) || word.ends_with("n't"))
}
