//! A query as weighted terms, and the part of a passage that answers to it best.

use std::ops::Range;

use super::collection::Collection;
use super::phrase::Phrase;
use crate::corpus::Passage;
use crate::text::sentences::sentences;
use crate::text::terms::{Analyser, NAME_AMONG_STOP_WORDS, Term, terms};

/// A name's other names count for less than the words that were typed.
const ALIAS_WEIGHT: f32 = 0.7;
const MOST_ALIASES: usize = 8;
/// A quote grows by whole sentences, up to this many bytes.
const QUOTE_BYTES: usize = 420;

#[derive(Debug, Clone, Default)]
pub(crate) struct Query {
    /// Each term once, with its rarity times its weight.
    pub(super) weights: Vec<(Term, f32)>,
    /// The terms as they were typed.
    pub(super) sequence: Vec<Term>,
    /// What it has in quotation marks, or else all of it.
    pub(super) phrase: Option<Phrase>,
}

impl Query {
    pub(crate) fn new(text: &str, collection: &Collection) -> Self {
        // A question that opens with "Will" does not name him.
        let asked = text
            .strip_prefix(NAME_AMONG_STOP_WORDS)
            .filter(|rest| rest.starts_with(' ') && rest.ends_with('?'));
        let sequence = terms(asked.unwrap_or(text));
        let mut query = Self::default();
        query.add_terms(&sequence, 1.0, collection);
        let is_typed = |name: &[Term]| sequence.windows(name.len()).any(|run| run == name);
        let pairs = collection.files.iter().flat_map(|file| &file.index.aliases);
        let others = pairs.flat_map(|[a, b]| [(a, b), (b, a)]).filter(|(typed, _)| is_typed(typed));
        for (_, other) in others.take(MOST_ALIASES) {
            query.add_terms(other, ALIAS_WEIGHT, collection);
        }
        let quoted = text.split(['"', '“', '”']).nth(1);
        let phrase = Some(Phrase::new(quoted.unwrap_or(text))).filter(|phrase| phrase.len() > 1);
        Self { sequence, phrase, ..query }
    }

    pub(crate) fn add(&mut self, text: &str, weight: f32, collection: &Collection) {
        self.add_terms(&terms(text), weight, collection);
    }

    fn add_terms(&mut self, terms: &[Term], weight: f32, collection: &Collection) {
        for &term in terms {
            if self.weights.iter().all(|(known, _)| *known != term) {
                self.weights.push((term, weight * collection.rarity(term)));
            }
        }
    }

    /// The weight of the query's terms that are among these.
    pub(super) fn weight_in(&self, terms: &[Term]) -> f32 {
        self.weights.iter().filter(|(term, _)| terms.contains(term)).map(|(_, weight)| weight).sum()
    }

    /// The share of the query's weight that a text holds.
    pub(crate) fn coverage(&self, text: &str) -> f32 {
        self.weight_in(&terms(text)) / self.total_weight().max(f32::MIN_POSITIVE)
    }

    pub(super) fn total_weight(&self) -> f32 {
        self.weights.iter().map(|(_, weight)| weight).sum()
    }

    /// The terms of a passage's title, if the query names it. Then "this sword" stands for them.
    pub(super) fn named_title(&self, passage: &Passage, analyser: &mut Analyser) -> Vec<Term> {
        let title = analyser.terms(passage.subject().unwrap_or_default());
        // One word in common may be chance, and BM25 has counted it.
        let is_named =
            title.len() > 1 && self.sequence.windows(title.len()).any(|run| run == title);
        if is_named { title } else { Vec::new() }
    }

    /// The sentences that hold the query's phrase, where they fit a quote.
    fn exact_run(&self, text: &str, sentences: &[Range<usize>]) -> Option<Range<usize>> {
        let bytes = self.phrase.as_ref()?.find(text).filter(|bytes| bytes.len() <= QUOTE_BYTES)?;
        let first = sentences.partition_point(|sentence| sentence.end <= bytes.start);
        Some(first..sentences.partition_point(|sentence| sentence.start < bytes.end))
    }

    /// The run of sentences that holds most of the query, with as much of its surroundings as fits a quote.
    pub(crate) fn quote<'t>(&self, text: &'t str) -> &'t str {
        let sentences = sentences(text);
        let heaviest = || Some(self.best_run(text, &sentences, &[], &mut Analyser::default())?.0);
        let Some(mut run) = self.exact_run(text, &sentences).or_else(heaviest) else { return "" };
        let bytes = |run: &Range<usize>| sentences[run.start].start..sentences[run.end - 1].end;
        loop {
            let wider = [run.start..run.end + 1, run.start.wrapping_sub(1)..run.end];
            let fits = |run: &Range<usize>| {
                run.start < run.end && run.end <= sentences.len() && bytes(run).len() <= QUOTE_BYTES
            };
            match wider.into_iter().find(fits) {
                Some(wider) => run = wider,
                None => return &text[bytes(&run)],
            }
        }
    }

    /// The shortest run of sentences that fits a quote and holds the most weight, with that weight.
    /// Each run counts as holding the terms of `title`.
    pub(super) fn best_run(
        &self,
        text: &str,
        sentences: &[Range<usize>],
        title: &[Term],
        analyser: &mut Analyser,
    ) -> Option<(Range<usize>, f32)> {
        const MOST_SENTENCES: usize = 3;
        let terms: Vec<_> =
            sentences.iter().map(|range| analyser.terms(&text[range.clone()])).collect();
        let mut best: Option<(Range<usize>, f32)> = None;
        for count in 1..=MOST_SENTENCES {
            for (first, run) in sentences.windows(count).enumerate() {
                if count == 1 || run[count - 1].end - run[0].start <= QUOTE_BYTES {
                    let weight =
                        self.weight_in(&[&terms[first..first + count].concat(), title].concat());
                    if best.as_ref().is_none_or(|best| weight > best.1) {
                        best = Some((first..first + count, weight));
                    }
                }
            }
        }
        best
    }
}
