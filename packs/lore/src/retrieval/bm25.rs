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
                        weight * count * (K1 + 1.0) / (count + K1 * (1.0 - B + B * length));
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
        let mut found = leaders(&scores, limit.max(LEADERS), is_wanted);
        let mut analyser = Analyser::default();
        for (place, score) in found.iter_mut().take(LEADERS) {
            let text = &self.passage(*place).text;
            let near =
                query.best_run(text, &sentences(text), &mut analyser).map_or(0.0, |run| run.1);
            let terms = analyser.terms(text);
            let phrases =
                query.sequence.windows(2).filter(|pair| terms.windows(2).any(|own| own == *pair));
            let phrases: f32 = phrases.map(|pair| query.weight_in(pair) / 2.0).sum();
            let context = self.neighbours(*place).map(|other| scores[other]).fold(0.0, f32::max);
            *score += NEARNESS * near + PHRASE * phrases + CONTEXT * context;
        }
        best(found, limit)
    }
}
