//! The inverted index: for each term, the passages that hold it.

use foldhash::HashMap;
use questline_core::monitor::{Cancelled, Monitor};
use serde::{Deserialize, Serialize};

use crate::corpus::Passage;
use crate::text::terms::{Analyser, Term};

/// A shorter passage counts as this long, or BM25 would favour it for saying little.
const LEAST_TERMS: usize = 40;
/// A passage with fewer terms than this in its text loses score, down to half.
const FULL_TERMS: usize = 3;
/// The share of its score that a row of figures keeps.
const FIGURES: f32 = 0.6;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Postings {
    /// Sorted, each with the end of its part of `entries`.
    terms: Vec<(Term, usize)>,
    /// A passage's number, and the term's count in it.
    entries: Vec<(u32, u32)>,
    /// By passage, in terms.
    pub lengths: Vec<u32>,
    /// By passage, the share of its score that it keeps.
    pub substance: Vec<f32>,
}

impl Postings {
    /// A passage is found by its title and speaker too.
    pub(super) fn build(passages: &[Passage], monitor: &dyn Monitor) -> Result<Self, Cancelled> {
        let mut postings = Self::default();
        let mut analyser = Analyser::default();
        let mut lists = HashMap::<Term, Vec<(u32, u32)>>::default();
        for (number, passage) in (0..).zip(passages) {
            monitor.advance("indexing", number.into(), passages.len() as u64)?;
            let mut terms = analyser.terms(&passage.text);
            postings.substance.push(substance(&passage.text, terms.len()));
            for label in [&passage.title, &passage.speaker].into_iter().flatten() {
                terms.extend(analyser.terms(label));
            }
            postings.lengths.push(terms.len().max(LEAST_TERMS) as u32);
            for term in terms {
                let list = lists.entry(term).or_default();
                match list.last_mut() {
                    Some((last, count)) if *last == number => *count += 1,
                    _ => list.push((number, 1)),
                }
            }
        }
        let mut lists: Vec<_> = lists.into_iter().collect();
        lists.sort_unstable_by_key(|(term, _)| *term);
        postings.entries.reserve_exact(lists.iter().map(|(_, list)| list.len()).sum());
        for (term, list) in lists {
            postings.entries.extend(list);
            postings.terms.push((term, postings.entries.len()));
        }
        Ok(postings)
    }

    pub(crate) fn of(&self, term: Term) -> &[(u32, u32)] {
        let Ok(at) = self.terms.binary_search_by_key(&term, |entry| entry.0) else { return &[] };
        let start = at.checked_sub(1).map_or(0, |before| self.terms[before].1);
        &self.entries[start..self.terms[at].1]
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.terms) + size_of_val(&*self.entries) + 2 * size_of_val(&*self.lengths)
    }
}

/// Labels, short lines and rows such as `damage: 12` name a thing without saying much of it.
fn substance(text: &str, terms: usize) -> f32 {
    let is_figure =
        |part: &str| part.contains(": ") && !part.trim_end().ends_with(['.', '!', '?', '"', '”']);
    if text.split(['\n', ';']).all(is_figure) {
        return FIGURES;
    }
    0.5 + 0.5 * terms.min(FULL_TERMS) as f32 / FULL_TERMS as f32
}
