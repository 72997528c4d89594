//! A question as a row of words, each with its place in what the user typed.

use std::ops::Range;

use questline_messages::language;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The words of a text, in lower case and without diacritics.
pub(super) struct Words<'a> {
    text: &'a str,
    plain: Vec<String>,
    /// Where each word stands in `text`, in bytes.
    places: Vec<Range<usize>>,
}

impl<'a> Words<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        let mut places: Vec<Range<usize>> = Vec::new();
        for (start, letter) in text.char_indices() {
            if !letter.is_alphanumeric() && !is_combining_mark(letter) {
                continue;
            }
            let end = start + letter.len_utf8();
            match places.last_mut() {
                Some(word) if word.end == start => word.end = end,
                _ => places.push(start..end),
            }
        }
        let plain = places.iter().map(|place| language::words(&text[place.clone()]).concat());
        Self { text, plain: plain.collect(), places }
    }

    pub(super) fn len(&self) -> usize {
        self.plain.len()
    }

    /// The word at `index`, or nothing past the end.
    pub(super) fn get(&self, index: usize) -> &str {
        self.plain.get(index).map_or("", String::as_str)
    }

    /// These words as the user typed them.
    pub(super) fn typed(&self, words: Range<usize>) -> &'a str {
        &self.text[self.places[words.start].start..self.places[words.end - 1].end]
    }

    /// The spaces and punctuation between the word at `index` and the next.
    pub(super) fn gap_after(&self, index: usize) -> &'a str {
        match (self.places.get(index), self.places.get(index + 1)) {
            (Some(word), Some(next)) => &self.text[word.end..next.start],
            _ => "",
        }
    }

    /// Whether the words from `start` on begin with `phrase`.
    pub(super) fn has_at(&self, start: usize, phrase: &[String]) -> bool {
        !phrase.is_empty() && self.plain[start.min(self.len())..].starts_with(phrase)
    }

    /// The same, but the phrase's last word may be an English plural.
    pub(super) fn has_form_at(&self, start: usize, phrase: &[String]) -> bool {
        let Some((last, earlier)) = phrase.split_last() else { return false };
        let is_form = match self.get(start + earlier.len()).strip_prefix(last.as_str()) {
            Some("") => true,
            Some("s" | "es") => last.len() > 2,
            _ => false,
        };
        is_form && (earlier.is_empty() || self.has_at(start, earlier))
    }

    /// Whether the words from `start` on have the diacritics of `phrase`, wherever they were typed with any.
    pub(super) fn has_marks_of(&self, start: usize, phrase: &str) -> bool {
        (start..self.len()).zip(phrase.split(' ')).all(|(index, word)| {
            let typed = self.typed(index..index + 1);
            typed.is_ascii() || typed.to_lowercase().nfc().eq(word.nfc())
        })
    }

    /// Whether `name` is somewhere in the text as whole words. It is quick for the many that are not.
    pub(super) fn holds(&self, name: &str) -> bool {
        if name.is_ascii() {
            let mut parts = name.split(|letter: char| !letter.is_alphanumeric());
            return name.contains(char::is_alphanumeric)
                && parts.all(|part| {
                    part.is_empty() || self.plain.iter().any(|word| word.eq_ignore_ascii_case(part))
                });
        }
        let phrase = language::words(name);
        (0..self.len()).any(|start| self.has_at(start, &phrase))
    }
}
