//! The optional models: embedding, reranking and entailment. Each is fetched and loaded on its first use.

#[cfg(not(feature = "semantic"))]
mod absent;
#[cfg(feature = "semantic")]
mod local;

use std::sync::Arc;

use questline_core::monitor::Monitor;
use questline_core::outcome::Failure;

use crate::resources::Resources;

/// The chances that a text bears a statement out, and that it rules it out.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Entailment {
    pub entails: f32,
    pub contradicts: f32,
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
}

#[cfg(feature = "semantic")]
pub(crate) fn models(resources: &Resources) -> Arc<dyn Models> {
    Arc::new(local::LocalModels::new(&resources.data_dir))
}

#[cfg(not(feature = "semantic"))]
pub(crate) fn models(_: &Resources) -> Arc<dyn Models> {
    Arc::new(absent::Absent)
}
