//! Words in a row, found whatever their case and punctuation.

use std::ops::Range;

use super::collection::{Collection, Place};
use crate::text::terms::{Term, terms};
use crate::text::{lower, word_ranges, words};

#[derive(Debug, Clone)]
pub(crate) struct Phrase {
    /// In lower case.
    words: Vec<String>,
    terms: Vec<Term>,
}

impl Phrase {
    pub(crate) fn new(text: &str) -> Self {
        Self { words: words(text).map(lower).collect(), terms: terms(text) }
    }

    /// The number of its words.
    pub(crate) fn len(&self) -> usize {
        self.words.len()
    }

    /// The bytes of each place where it stands in a text. Its last word may take `'s`.
    pub(crate) fn find_all(&self, text: &str) -> Vec<Range<usize>> {
        let Some((last, before)) = self.words.split_last() else { return Vec::new() };
        let is = |word: &str, wanted: &str| {
            if word.is_ascii() { word.eq_ignore_ascii_case(wanted) } else { lower(word) == wanted }
        };
        let ranges: Vec<_> = word_ranges(text).collect();
        let mut found = Vec::new();
        for run in ranges.windows(self.words.len()) {
            let end = run[before.len()].clone();
            let word = &text[end.clone()];
            let owner = word.strip_suffix("'s").or(word.strip_suffix("’s")).unwrap_or(word);
            let opens =
                run.iter().zip(before).all(|(range, wanted)| is(&text[range.clone()], wanted));
            if opens && is(word, last) {
                found.push(run[0].start..end.end);
            } else if opens && is(owner, last) {
                found.push(run[0].start..end.start + owner.len());
            }
        }
        found
    }

    pub(crate) fn find(&self, text: &str) -> Option<Range<usize>> {
        self.find_all(text).into_iter().next()
    }

    /// The passages that hold all of its terms. A phrase of stop words may be in any.
    pub(crate) fn candidates(&self, collection: &Collection) -> Vec<Place> {
        let mut places = Vec::new();
        for file in &collection.files {
            let lists: Vec<_> =
                self.terms.iter().map(|&term| file.index.postings.of(term)).collect();
            let Some(shortest) = lists.iter().min_by_key(|list| list.len()) else {
                places.extend(file.start..file.start + file.index.passages.len());
                continue;
            };
            for &(number, _) in *shortest {
                if lists
                    .iter()
                    .all(|list| list.binary_search_by_key(&number, |entry| entry.0).is_ok())
                {
                    places.push(file.start + number as usize);
                }
            }
        }
        places
    }
}
