//! The models, as an investigation uses them.

use questline_core::monitor::Monitor;
use questline_core::outcome::Failure;

use crate::semantic::{Entailment, Extract, Models};
use crate::text::terms::stem;

/// The cosine from which two words are on one subject, as "guns" and "weapons" or "warm" and "cold" are.
const RELATED: f32 = 0.28;

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub models: &'a dyn Models,
    pub monitor: &'a dyn Monitor,
}

/// A word of one text, and the closest word of another.
pub(super) struct Counterpart {
    pub own: String,
    pub other: String,
    /// They are forms of one word.
    pub is_same: bool,
}

impl Reader<'_> {
    pub(super) fn relevance(&self, query: &str, texts: &[String]) -> Result<Vec<f32>, Failure> {
        self.models.relevance(query, texts, self.monitor)
    }

    pub(super) fn entailments(
        &self,
        statement: &str,
        premises: &[String],
    ) -> Result<Vec<Entailment>, Failure> {
        let sentence = format!("{}.", statement.trim_end_matches('.'));
        self.models.entailment(&sentence, premises, self.monitor)
    }

    pub(crate) fn entailment(&self, statement: &str, premise: &str) -> Result<Entailment, Failure> {
        Ok(self.entailments(statement, &[premise.to_owned()])?.pop().unwrap_or_default())
    }

    pub(super) fn extracts(
        &self,
        question: &str,
        texts: &[String],
    ) -> Result<Vec<Extract>, Failure> {
        self.models.extract(question, texts, self.monitor)
    }

    /// Each of the `words` that has one of the `others` on its subject, the closest pair first.
    pub(super) fn counterparts(
        &self,
        words: &[String],
        others: &[String],
    ) -> Result<Vec<Counterpart>, Failure> {
        let other_vectors = self.models.embed_words(others)?;
        let mut pairs = Vec::new();
        for (own, vector) in words.iter().zip(self.models.embed_words(words)?) {
            let closeness = |at: usize| match stem(own) == stem(&others[at]) {
                true => f32::INFINITY,
                false => vector.iter().zip(&other_vectors[at]).map(|(a, b)| a * b).sum(),
            };
            let closest =
                (0..others.len()).map(|at| (at, closeness(at))).max_by(|a, b| a.1.total_cmp(&b.1));
            if let Some((at, cosine)) = closest.filter(|(_, cosine)| *cosine >= RELATED) {
                let is_same = cosine.is_infinite();
                pairs.push((
                    cosine,
                    Counterpart { own: own.clone(), other: others[at].clone(), is_same },
                ));
            }
        }
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(pairs.into_iter().map(|(_, pair)| pair).collect())
    }
}
