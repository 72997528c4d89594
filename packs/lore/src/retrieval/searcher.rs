//! Search by itself, without a run.

use std::fs::File;

use questline_core::id::ContentHash;
use questline_core::monitor::{Monitor, Unwatched};
use questline_core::outcome::{Cause, Failure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::collection::Collection;
use super::hybrid::{EMBEDDED_MEGABYTES, Hybrid};
use super::query::Query;
use crate::index::{IndexCache, Upload};
use crate::resources::Resources;
use crate::semantic;
use crate::tier::Tier;

/// The longest query, in bytes.
const LONGEST_QUERY: usize = 20_000;

/// Searches a set of corpus files.
pub struct Searcher {
    collection: Collection,
    hybrid: Option<Hybrid>,
    skipped: Vec<SkippedFile>,
}

/// A passage that a search found.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// The passage's id.
    pub id: String,
    /// Verbatim from the passage.
    pub quote: String,
    /// The file's path inside the corpus.
    pub source: String,
    /// Where the passage stands in that file.
    pub location: String,
    /// `canon`, `developer`, `datamined` or `community`.
    pub tier: &'static str,
    /// The heading that the passage stands under.
    pub title: Option<String>,
    /// Comparable only within one search.
    pub score: f32,
}

/// A file, or a part of one, that gave no passages.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SkippedFile {
    /// The file's path inside the corpus.
    pub name: String,
    /// Why it was skipped.
    pub reason: String,
}

impl Collection {
    pub(crate) fn skipped(&self) -> Vec<SkippedFile> {
        let skipped = self.files.iter().flat_map(|file| &file.index.skipped);
        skipped
            .map(|file| SkippedFile { name: file.name.clone(), reason: file.reason.to_string() })
            .collect()
    }
}

impl Searcher {
    /// Indexes `(tier, name, file, hash)` files, or loads their indexes. With `semantic`, it may download models.
    pub fn open(
        files: Vec<(String, String, File, ContentHash)>,
        semantic: bool,
        resources: &Resources,
        monitor: &dyn Monitor,
    ) -> Result<Self, Failure> {
        let upload = |(tier, name, file, hash): (String, _, _, _)| {
            Tier::parse(&tier).map(|tier| Upload { tier, name, file, hash })
        };
        let cache = IndexCache::new(resources);
        let uploads = files.into_iter().map(upload).collect::<Result<_, _>>()?;
        let collection = Collection::open(uploads, &cache, monitor)?;
        let mut hybrid = None;
        if semantic {
            hybrid = Some(Hybrid::open(
                &collection,
                semantic::models(resources),
                EMBEDDED_MEGABYTES,
                &cache,
                monitor,
            )?);
        }
        Ok(Self { hybrid, skipped: collection.skipped(), collection })
    }

    /// The files that gave no passages.
    pub fn skipped(&self) -> &[SkippedFile] {
        &self.skipped
    }

    /// Best first. A blank query finds nothing.
    pub fn search(&self, query: &str, limit: usize) -> Result<Vec<Hit>, Failure> {
        if query.len() > LONGEST_QUERY {
            let problem = format!("the query is longer than {LONGEST_QUERY} bytes; shorten it");
            return Err(Failure::new(Cause::BadInput, problem));
        }
        let collection = &self.collection;
        let terms = Query::new(query, collection);
        let found = match &self.hybrid {
            Some(hybrid) if !query.trim().is_empty() => {
                hybrid.search(collection, query, limit, &Unwatched)?
            }
            _ => collection.search(&terms, limit, |_| true),
        };
        let hit = |(place, score)| {
            let passage = collection.passage(place);
            Hit {
                id: passage.id.clone(),
                quote: terms.quote(&passage.text).to_owned(),
                source: passage.source.clone(),
                location: passage.location.clone(),
                tier: collection.tier(place).name(),
                title: passage.title.clone(),
                score,
            }
        };
        Ok(found.into_iter().map(hit).collect())
    }
}
