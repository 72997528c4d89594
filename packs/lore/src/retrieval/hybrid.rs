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

/// With more text than this, in megabytes, only a search's own candidates are embedded.
pub(crate) const EMBEDDED_MEGABYTES: u32 = 3;
/// A shorter passage counts as this long, since it takes nearly as much time.
const LEAST_BYTES: usize = 100;
/// How many candidates those are.
const EMBEDDED_ON_DEMAND: usize = 60;

pub(crate) struct Hybrid {
    pub models: Arc<dyn Models>,
    /// Joined, one unit vector for each place. There are none for a collection that is too large.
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
        most_megabytes: u32,
        cache: &IndexCache,
        monitor: &dyn Monitor,
    ) -> Result<Self, Failure> {
        let mut batches = Vec::new();
        let cost = |passage: &Passage| passage.text.len().max(LEAST_BYTES);
        let bytes: usize = collection.passages().map(cost).sum();
        if bytes as u64 > u64::from(most_megabytes) * 1_000_000 {
            return Ok(Self { models, batches });
        }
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

    /// Whether a passage that shares no word with a query can be found.
    pub(crate) fn has_embedded_all(&self) -> bool {
        !self.batches.is_empty()
    }

    /// The passages closest in meaning to the text: of all, or else of the first candidates.
    fn nearest(
        &self,
        collection: &Collection,
        text: &str,
        candidates: &[Scored],
        limit: usize,
        monitor: &dyn Monitor,
    ) -> Result<Vec<Scored>, Failure> {
        let asked = self.models.embed_query(text)?;
        let cosine = |vector: &Vec<f32>| vector.iter().zip(&asked).map(|(a, b)| a * b).sum::<f32>();
        if self.has_embedded_all() {
            let vectors = self.batches.iter().flat_map(|batch| batch.iter());
            return Ok(best(vectors.map(cosine).enumerate().collect(), limit));
        }
        let places = candidates.iter().take(EMBEDDED_ON_DEMAND).map(|(place, _)| *place);
        let texts: Vec<_> =
            places.clone().map(|place| with_heading(collection.passage(place))).collect();
        let vectors = self.models.embed_passages(&texts, monitor)?;
        Ok(best(places.zip(vectors.iter().map(cosine)).collect(), limit))
    }

    /// The best by words and by meaning together, without the reranker.
    pub(crate) fn fused(
        &self,
        collection: &Collection,
        text: &str,
        depth: usize,
        monitor: &dyn Monitor,
    ) -> Result<Vec<Scored>, Failure> {
        let by_words = collection.search(&Query::new(text, collection), depth, |_| true);
        let by_meaning = self.nearest(collection, text, &by_words, depth, monitor)?;
        let mut fused = std::collections::BTreeMap::<Place, f32>::new();
        for ranking in [by_words, by_meaning] {
            for (rank, (place, _)) in ranking.into_iter().enumerate() {
                *fused.entry(place).or_default() += 1.0 / (FUSION + rank as f32);
            }
        }
        Ok(best(fused.into_iter().collect(), depth))
    }

    pub(crate) fn search(
        &self,
        collection: &Collection,
        text: &str,
        limit: usize,
        monitor: &dyn Monitor,
    ) -> Result<Vec<Scored>, Failure> {
        let mut found = self.fused(collection, text, limit.max(DEPTH), monitor)?;
        let pool: Vec<_> = found
            .iter()
            .take(POOL)
            .map(|(place, _)| with_heading(collection.passage(*place)))
            .collect();
        let relevance = self.models.relevance(text, &pool, monitor)?;
        let reranked = best(relevance.into_iter().enumerate().collect(), POOL);
        for (rank, (at, _)) in reranked.into_iter().enumerate() {
            found[at].1 += RERANKER_WEIGHT / (FUSION + rank as f32);
        }
        Ok(best(found, limit))
    }
}
