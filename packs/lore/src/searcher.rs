//! Search and look-ups by themselves, without a run.

use std::fs::File;

use questline_core::id::ContentHash;
use questline_core::monitor::{Monitor, Unwatched};
use questline_core::outcome::{Cause, Failure};
use questline_messages::Language;

use crate::corpus::{ReadOptions, SkippedFile};
use crate::index::{IndexCache, Upload};
use crate::resources::Resources;
use crate::retrieval::{
    Collection, EMBEDDED_MEGABYTES, Hit, Hybrid, PassageInContext, Query, QuoteCheck,
};
use crate::semantic;
use crate::theory::page::{self, EntityPage};
use crate::tier::Tier;

/// The longest query, in bytes.
const LONGEST_QUERY: usize = 20_000;

/// Searches a set of corpus files.
pub struct Searcher {
    collection: Collection,
    hybrid: Option<Hybrid>,
    skipped: Vec<SkippedFile>,
}

impl Searcher {
    /// Indexes `(tier, name, file, hash)` files, or loads their indexes. With `semantic`, it may download models.
    pub fn open(
        files: Vec<(String, String, File, ContentHash)>,
        semantic: bool,
        resources: &Resources,
        monitor: &dyn Monitor,
    ) -> Result<Self, Failure> {
        Self::open_with(files, semantic, &ReadOptions::default(), resources, monitor)
    }

    /// As [`Self::open`], with the user's presets or jq expression.
    pub fn open_with(
        files: Vec<(String, String, File, ContentHash)>,
        semantic: bool,
        options: &ReadOptions,
        resources: &Resources,
        monitor: &dyn Monitor,
    ) -> Result<Self, Failure> {
        let upload = |(tier, name, file, hash): (String, _, _, _)| {
            Tier::parse(&tier).map(|tier| Upload { tier, name, file, hash })
        };
        let cache = IndexCache::new(resources);
        let uploads = files.into_iter().map(upload).collect::<Result<_, _>>()?;
        let collection = Collection::open(uploads, options, &cache, monitor)?;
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
        Ok(Self { hybrid, skipped: collection.skipped(Language::En), collection })
    }

    /// The files that gave no passages.
    pub fn skipped(&self) -> &[SkippedFile] {
        &self.skipped
    }

    /// Best first. A blank query finds nothing.
    pub fn search(&self, query: &str, limit: usize) -> Result<Vec<Hit>, Failure> {
        check_length(query)?;
        let collection = &self.collection;
        let terms = Query::new(query, collection);
        let found = match &self.hybrid {
            Some(hybrid) if !query.trim().is_empty() => {
                hybrid.search(collection, query, limit, &Unwatched)?
            }
            _ => collection.search(&terms, limit, |_| true),
        };
        Ok(collection.hits(&terms, found))
    }

    /// A passage, with up to `neighbours` on each side. Its `source` is needed only when several files use the id.
    pub fn passage(
        &self,
        id: &str,
        source: Option<&str>,
        neighbours: usize,
    ) -> Result<PassageInContext, Failure> {
        self.collection.in_context(id, source, neighbours)
    }

    /// Whether, and where, a quote stands in the corpus.
    pub fn verify(&self, quote: &str) -> Result<QuoteCheck, Failure> {
        check_length(quote)?;
        self.collection.check_quote(quote)
    }

    /// The page of a character, place or item, by any of its names.
    pub fn entity(&self, name: &str) -> Result<EntityPage, Failure> {
        check_length(name)?;
        page::page(&self.collection, name)
    }
}

pub(crate) fn check_length(query: &str) -> Result<(), Failure> {
    if query.len() > LONGEST_QUERY {
        let problem = format!("the query is longer than {LONGEST_QUERY} bytes; shorten it");
        return Err(Failure::new(Cause::BadInput, problem));
    }
    Ok(())
}
