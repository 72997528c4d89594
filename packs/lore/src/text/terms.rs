//! Words as search terms: stemmed, and found with or without their diacritics.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashMap;
use regex::{Captures, Regex};
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::lexicon::{STOP, base_form};
use super::words::{lower, words};

/// A hash of a stem. It is stored, so it must not depend on the machine.
pub(crate) type Term = u64;

pub(crate) const NAME_AMONG_STOP_WORDS: &str = "Will";

fn hash(stem: &str) -> Term {
    let fnv = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    stem.bytes().fold(0xcbf2_9ce4_8422_2325, fnv)
}

/// The stem of a word in lower case.
pub(crate) fn stem(word: &str) -> String {
    let word = base_form(word.strip_suffix("'s").unwrap_or(word));
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// Turns text into terms, and remembers each word that it has seen.
#[derive(Default)]
pub(crate) struct Analyser {
    seen: HashMap<Box<str>, [Option<Term>; 2]>,
}

impl Analyser {
    /// A marked word gives two terms, so that `đèn` matches `den`, and matches `đèn` better than `đen`.
    pub(crate) fn terms(&mut self, text: &str) -> Vec<Term> {
        let mut terms = Vec::new();
        for word in words(&searchable(text)) {
            let own = match self.seen.get(word) {
                Some(own) => *own,
                None => *self.seen.entry(word.into()).or_insert(analyse(word)),
            };
            terms.extend(own.into_iter().flatten());
        }
        terms
    }
}

pub(crate) fn terms(text: &str) -> Vec<Term> {
    words(&searchable(text)).flat_map(analyse).flatten().collect()
}

/// The text without placeholders such as `<planet>`, and with `12,000` as one word.
fn searchable(text: &str) -> Cow<'_, str> {
    static UNSEARCHED: LazyLock<Regex> = LazyLock::new(|| {
        let forms = r"<[A-Za-z][A-Za-z0-9_]*>|\{[A-Za-z0-9_]+\}|([0-9]+(?:[,.\u{a0}\u{202f}][0-9]{3})+(?-u:\b))";
        Regex::new(forms).expect("the pattern is valid")
    });
    UNSEARCHED.replace_all(text, |found: &Captures| match found.get(1) {
        Some(number) => number.as_str().replace(|sign: char| !sign.is_ascii_digit(), ""),
        None => " ".to_owned(),
    })
}

fn analyse(word: &str) -> [Option<Term>; 2] {
    let is_name = word == NAME_AMONG_STOP_WORDS;
    let word = lower(word);
    if STOP.has(&word) && !is_name {
        return [None; 2];
    }
    if word.is_ascii() {
        return [Some(hash(&stem(&word))), None];
    }
    let plain: String =
        word.replace('đ', "d").nfd().filter(|&mark| !is_combining_mark(mark)).collect();
    [Some(hash(&stem(&plain))), (plain != word).then(|| hash(&word))]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_of_a_word_share_a_term() {
        assert_eq!(terms("The keepers fought"), terms("a Keeper’s fighting"));
        assert_eq!(terms("ngọn đèn"), terms(&"NGỌN ĐÈN".nfd().collect::<String>()));
        assert!(terms("đèn").contains(&terms("den")[0]));
        assert_ne!(terms("đèn"), terms("đen"));
        assert_eq!((terms("Who is Will?").len(), terms("who will").len()), (1, 0));
    }
}
