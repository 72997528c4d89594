//! Semantic search: BM25 and an embedding model each propose passages, and a reranker reads them.

use std::sync::Arc;

use questline_core::id::ContentHash;
use questline_core::monitor::Monitor;
use questline_core::outcome::Failure;

use super::collection::{Collection, Place};
use super::query::Query;
use super::ranking::{Scored, best};
use crate::corpus::Passage;
use crate::index::IndexCache;
use crate::semantic::Models;

/// Embeddings are stored in batches of this many passages, so that interrupted work is not lost.
const BATCH: usize = 512;
/// How many passages the reranker reads.
const POOL: usize = 20;
/// How far down each ranking counts.
const DEPTH: usize = 100;
/// The reranker has as much say as the two rankings together.
const RERANKER_WEIGHT: f32 = 2.0;
/// Damps reciprocal-rank fusion.
const FUSION: f32 = 10.0;

pub(crate) struct Hybrid {
    pub models: Arc<dyn Models>,
    /// Joined, one unit vector for each place.
    batches: Vec<Arc<Vec<Vec<f32>>>>,
}

/// A passage as the models read it.
fn with_heading(passage: &Passage) -> String {
    let parts = [passage.title.as_deref(), passage.speaker.as_deref(), Some(&passage.text)];
    parts.into_iter().flatten().collect::<Vec<_>>().join(": ")
}

impl Hybrid {
    pub(crate) fn open(
        collection: &Collection,
        models: Arc<dyn Models>,
        cache: &IndexCache,
        monitor: &dyn Monitor,
    ) -> Result<Self, Failure> {
        let mut batches = Vec::new();
        let mut done = 0;
        for passages in collection.files.iter().flat_map(|file| file.index.passages.chunks(BATCH)) {
            let texts: Vec<_> = passages.iter().map(with_heading).collect();
            let key = ContentHash::of(format!("{} {texts:?}", models.embedder()).as_bytes());
            let embed = || {
                let mut vectors = Vec::new();
                for few in texts.chunks(16) {
                    monitor.advance(
                        "embedding",
                        (done + vectors.len()) as u64,
                        collection.len() as u64,
                    )?;
                    vectors.extend(models.embed_passages(few, monitor)?);
                }
                Ok(vectors)
            };
            batches.push(cache.stored(&key, monitor, embed, |_, stored| stored)?);
            done += passages.len();
        }
        Ok(Self { models, batches })
    }

    /// The wanted passages closest in meaning to the text.
    pub(crate) fn nearest(
        &self,
        text: &str,
        limit: usize,
        is_wanted: impl Fn(Place) -> bool,
    ) -> Result<Vec<Scored>, Failure> {
        let asked = self.models.embed_query(text)?;
        let vectors = self.batches.iter().flat_map(|batch| batch.iter()).enumerate();
        let cosine = |vector: &[f32]| vector.iter().zip(&asked).map(|(a, b)| a * b).sum();
        let wanted = vectors.filter(|(place, _)| is_wanted(*place));
        Ok(best(wanted.map(|(place, vector)| (place, cosine(vector))).collect(), limit))
    }

    /// The reranker's logit for each passage: above zero, it more likely than not bears on the text.
    pub(crate) fn relevance(
        &self,
        collection: &Collection,
        text: &str,
        places: &[Place],
        monitor: &dyn Monitor,
    ) -> Result<Vec<f32>, Failure> {
        let texts: Vec<_> =
            places.iter().map(|&place| with_heading(collection.passage(place))).collect();
        self.models.relevance(text, &texts, monitor)
    }

    pub(crate) fn search(
        &self,
        collection: &Collection,
        text: &str,
        limit: usize,
        monitor: &dyn Monitor,
    ) -> Result<Vec<Scored>, Failure> {
        let depth = limit.max(DEPTH);
        let by_words = collection.search(&Query::new(text, collection), depth, |_| true);
        let mut fused = std::collections::BTreeMap::<Place, f32>::new();
        for ranking in [by_words, self.nearest(text, depth, |_| true)?] {
            for (rank, (place, _)) in ranking.into_iter().enumerate() {
                *fused.entry(place).or_default() += 1.0 / (FUSION + rank as f32);
            }
        }
        let mut found = best(fused.into_iter().collect(), depth);
        let pool: Vec<_> = found.iter().take(POOL).map(|hit| hit.0).collect();
        let relevance = self.relevance(collection, text, &pool, monitor)?;
        let reranked = best(relevance.into_iter().enumerate().collect(), POOL);
        for (rank, (at, _)) in reranked.into_iter().enumerate() {
            found[at].1 += RERANKER_WEIGHT / (FUSION + rank as f32);
        }
        Ok(best(found, limit))
    }
}
