//! BM25 over every file at once. The best passages are then rescored by where their terms stand.

use super::collection::{Collection, Place};
use super::query::Query;
use super::ranking::{Scored, best};
use crate::text::sentences::sentences;
use crate::text::terms::Analyser;

const K1: f32 = 1.2;
const B: f32 = 0.75;
/// How many passages are rescored. It does not depend on the limit, so a longer list starts like a shorter one.
const LEADERS: usize = 50;
/// What a leader gains from terms close together, from terms side by side as typed, and from a matching neighbour.
const NEARNESS: f32 = 0.4;
const PHRASE: f32 = 0.2;
const CONTEXT: f32 = 0.15;
/// What a leader gains from a title that the query names.
const TITLE: f32 = 0.5;
/// What a passage gains from the query word for word, in its text and in its title, as shares of the query's weight.
const EXACT: f32 = 3.0;
const EXACT_TITLE: f32 = 3.5;
/// How many of the best passages that hold all of a phrase's terms are searched for the phrase.
const PHRASE_CANDIDATES: usize = 20_000;

fn leaders(scores: &[f32], limit: usize, is_wanted: impl Fn(Place) -> bool) -> Vec<Scored> {
    let matching = scores
        .iter()
        .copied()
        .enumerate()
        .filter(|&(place, score)| score > 0.0 && is_wanted(place));
    best(matching.collect(), limit)
}

impl Collection {
    /// Each passage's BM25 score, by place.
    pub(crate) fn scores(&self, query: &Query) -> Vec<f32> {
        let mut scores = vec![0.0; self.len()];
        for file in &self.files {
            let postings = &file.index.postings;
            for &(term, weight) in &query.weights {
                for &(number, count) in postings.of(term) {
                    let number = number as usize;
                    let count = count as f32;
                    let length = postings.lengths[number] as f32 / self.mean_length;
                    scores[file.start + number] +=
                        weight * postings.substance[number] * count * (K1 + 1.0)
                            / (count + K1 * (1.0 - B + B * length));
                }
            }
        }
        scores
    }

    /// The best by BM25 alone, without rescoring.
    pub(crate) fn closest(&self, query: &Query, limit: usize) -> Vec<Scored> {
        leaders(&self.scores(query), limit, |_| true)
    }

    /// The best of the wanted passages that share a term with the query.
    pub(crate) fn search(
        &self,
        query: &Query,
        limit: usize,
        is_wanted: impl Fn(Place) -> bool,
    ) -> Vec<Scored> {
        let scores = self.scores(query);
        let with_phrases = self.with_exact_phrase(query, scores.clone());
        let mut found = leaders(&with_phrases, limit.max(LEADERS), is_wanted);
        let mut analyser = Analyser::default();
        for (place, score) in found.iter_mut().take(LEADERS) {
            let passage = self.passage(*place);
            let text = &passage.text;
            let title = query.named_title(passage, &mut analyser);
            let run = query.best_run(text, &sentences(text), &title, &mut analyser);
            let near = run.map_or(0.0, |(_, weight)| weight);
            let named = query.weight_in(&title);
            let terms = [title, analyser.terms(text)].concat();
            let pairs =
                query.sequence.windows(2).filter(|pair| terms.windows(2).any(|own| own == *pair));
            let pairs: f32 = pairs.map(|pair| query.weight_in(pair) / 2.0).sum();
            let context = self.neighbours(*place).map(|other| scores[other]).fold(0.0, f32::max);
            *score += self.substance(*place)
                * (TITLE * named + NEARNESS * near + PHRASE * pairs + CONTEXT * context);
        }
        best(found, limit)
    }

    /// Raises the passages that hold the query word for word, stop words too, however low BM25 puts them.
    fn with_exact_phrase(&self, query: &Query, mut scores: Vec<f32>) -> Vec<f32> {
        let Some(phrase) = &query.phrase else { return scores };
        let weight = query.total_weight().max(1.0);
        let mut candidates: Vec<Scored> =
            phrase.candidates(self).into_iter().map(|place| (place, scores[place])).collect();
        if !query.weights.is_empty() {
            candidates = best(candidates, PHRASE_CANDIDATES);
        }
        for (place, _) in candidates {
            let passage = self.passage(place);
            let holds = |text: &str| phrase.find(text).is_some();
            if passage.title.as_deref().is_some_and(holds) {
                scores[place] += EXACT_TITLE * weight * self.substance(place);
            } else if holds(&passage.text) {
                scores[place] += EXACT * weight * self.substance(place);
            }
        }
        scores
    }
}
