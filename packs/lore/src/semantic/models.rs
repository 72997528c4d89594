//! What the pack asks of its models.

use std::ops::Range;

use questline_core::monitor::Monitor;
use questline_core::outcome::Failure;
use serde::{Deserialize, Serialize};

/// The chances that a text bears a statement out, and that it rules it out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entailment {
    pub entails: f32,
    pub contradicts: f32,
}

/// The words of a text that best answer a question.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Extract {
    /// In bytes.
    pub range: Range<usize>,
    /// The log-odds of this answer against "the text has none".
    pub margin: f32,
}

pub(crate) trait Models: Send + Sync {
    /// Names the embedding model, for the keys of stored embeddings.
    fn embedder(&self) -> &'static str;

    fn embed_query(&self, query: &str) -> Result<Vec<f32>, Failure>;

    /// A unit vector for each.
    fn embed_passages(
        &self,
        passages: &[String],
        monitor: &dyn Monitor,
    ) -> Result<Vec<Vec<f32>>, Failure>;

    /// A logit for each.
    fn relevance(
        &self,
        query: &str,
        passages: &[String],
        monitor: &dyn Monitor,
    ) -> Result<Vec<f32>, Failure>;

    fn entailment(
        &self,
        statement: &str,
        texts: &[String],
        monitor: &dyn Monitor,
    ) -> Result<Vec<Entailment>, Failure>;

    fn extract(
        &self,
        question: &str,
        texts: &[String],
        monitor: &dyn Monitor,
    ) -> Result<Vec<Extract>, Failure>;

    /// A unit vector for each word by itself. Words on one subject, opposites too, have close vectors.
    fn embed_words(&self, words: &[String]) -> Result<Vec<Vec<f32>>, Failure>;
}
