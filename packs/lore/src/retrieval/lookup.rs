//! Finds a passage by its id, and checks a quote against the text.

use questline_core::outcome::{Cause, Failure};
use serde::Serialize;

use super::collection::{Collection, Place};
use super::hit::Hit;
use super::phrase::Phrase;
use super::query::Query;
use crate::corpus::Passage;
use crate::text::is_struck_out;
use crate::text::sentences::sentences;

/// The most passages on each side.
const MOST_NEIGHBOURS: usize = 20;
const MOST_PLACES: usize = 10;
const NEAREST_SHOWN: usize = 3;

/// A passage, with those around it in its file.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PassageInContext {
    /// `canon`, `developer`, `datamined` or `community`.
    pub tier: &'static str,
    /// In the file's order.
    pub before: Vec<Passage>,
    /// The passage that was asked for.
    pub passage: Passage,
    /// In the file's order.
    pub after: Vec<Passage>,
}

/// Whether a quote stands in the corpus. That it does is no proof that it is true.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct QuoteCheck {
    /// How it stands there.
    pub status: QuoteStatus,
    /// The whole sentences that hold it, since a part of one may say the opposite of the whole.
    pub found: Vec<Hit>,
    /// When it is not found, the passages that come nearest.
    pub nearest: Vec<Hit>,
}

/// The best way in which a quote stands in the corpus.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum QuoteStatus {
    /// Letter for letter.
    Exact,
    /// The same words, with other case, spacing or punctuation.
    SameWords,
    /// Only in text that its author struck out.
    StruckOut,
    /// In no passage.
    NotFound,
}

impl Collection {
    pub(crate) fn in_context(
        &self,
        id: &str,
        source: Option<&str>,
        neighbours: usize,
    ) -> Result<PassageInContext, Failure> {
        let refused = |problem: String| Err(Failure::new(Cause::BadInput, problem));
        if neighbours > MOST_NEIGHBOURS {
            return refused(format!("ask for at most {MOST_NEIGHBOURS} neighbours on each side"));
        }
        let is_wanted =
            |passage: &Passage| passage.id == id && source.is_none_or(|own| own == passage.source);
        let places: Vec<Place> =
            (0..self.len()).filter(|&place| is_wanted(self.passage(place))).collect();
        let place = match places[..] {
            [place] => place,
            [] => return refused(format!("no passage has the id {id:?}; take one from a search")),
            _ => {
                let sources: Vec<_> =
                    places.iter().map(|&place| &*self.passage(place).source).collect();
                return refused(format!(
                    "several files use the id {id:?}; name its source: {}",
                    sources.join(", ")
                ));
            }
        };
        let passage = self.passage(place);
        let in_same_file = |other: &Place| self.passage(*other).source == passage.source;
        let copy = |other: Place| self.passage(other).clone();
        let before = (place.saturating_sub(neighbours)..place).filter(in_same_file);
        let after = (place + 1..self.len()).take(neighbours).filter(in_same_file);
        Ok(PassageInContext {
            tier: self.tier(place).name(),
            before: before.map(copy).collect(),
            passage: passage.clone(),
            after: after.map(copy).collect(),
        })
    }

    pub(crate) fn check_quote(&self, quote: &str) -> Result<QuoteCheck, Failure> {
        let quote = quote.trim();
        let phrase = Phrase::new(quote);
        if phrase.len() == 0 {
            return Err(Failure::new(Cause::BadInput, "the quote has no words"));
        }
        let mut places = Vec::new();
        for place in phrase.candidates(self) {
            let text = &self.passage(place).text;
            for bytes in phrase.find_all(text) {
                let around = whole_sentences(text, &bytes);
                let status = if is_struck_out(text, &bytes) {
                    QuoteStatus::StruckOut
                } else if text[around.clone()].contains(quote) {
                    QuoteStatus::Exact
                } else {
                    QuoteStatus::SameWords
                };
                places.push((status, place, around));
            }
        }
        let status = places.iter().map(|found| found.0).min().unwrap_or(QuoteStatus::NotFound);
        places.retain(|found| found.0 == status);
        places.dedup();
        places.truncate(MOST_PLACES);
        let hit = |(_, place, bytes)| Hit::new(self, place, &self.passage(place).text[bytes], 1.0);
        let found = places.into_iter().map(hit).collect();
        let mut nearest = Vec::new();
        if status == QuoteStatus::NotFound {
            let query = Query::new(quote, self);
            nearest = self.hits(&query, self.search(&query, NEAREST_SHOWN, |_| true));
        }
        Ok(QuoteCheck { status, found, nearest })
    }
}

fn whole_sentences(text: &str, part: &std::ops::Range<usize>) -> std::ops::Range<usize> {
    let mut whole = part.clone();
    for sentence in sentences(text) {
        if sentence.start < part.end && part.start < sentence.end {
            whole = whole.start.min(sentence.start)..whole.end.max(sentence.end);
        }
    }
    whole
}
