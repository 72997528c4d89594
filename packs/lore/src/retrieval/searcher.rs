//! Search by itself, without a run.

use std::fs::File;

use questline_core::id::ContentHash;
use questline_core::monitor::{Monitor, Unwatched};
use questline_core::outcome::{Cause, Failure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Hybrid, Library, Query};
use crate::index::{Shelf, Upload};
use crate::resources::Resources;
use crate::semantic;
use crate::tier::Tier;

/// The longest query, in bytes.
const LONGEST_QUERY: usize = 20_000;

pub struct Searcher {
    library: Library,
    hybrid: Option<Hybrid>,
    skipped: Vec<SkippedFile>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// The passage's id.
    pub id: String,
    /// Verbatim from the passage.
    pub quote: String,
    pub source: String,
    pub location: String,
    pub tier: &'static str,
    pub title: Option<String>,
    /// Comparable only within one search.
    pub score: f32,
}

/// A file, or a part of one, that gave no passages.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SkippedFile {
    pub name: String,
    pub reason: String,
}

impl Library {
    pub(crate) fn skipped(&self) -> Vec<SkippedFile> {
        let skipped = self.volumes.iter().flat_map(|volume| &volume.index.skipped);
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
        let shelf = Shelf::new(resources);
        let library = Library::open(
            files.into_iter().map(upload).collect::<Result<_, _>>()?,
            &shelf,
            monitor,
        )?;
        let hybrid =
            semantic.then(|| Hybrid::open(&library, semantic::models(resources), &shelf, monitor));
        Ok(Self { hybrid: hybrid.transpose()?, skipped: library.skipped(), library })
    }

    pub fn skipped(&self) -> &[SkippedFile] {
        &self.skipped
    }

    /// Best first. A blank query finds nothing.
    pub fn search(&self, query: &str, limit: usize) -> Result<Vec<Hit>, Failure> {
        if query.len() > LONGEST_QUERY {
            let problem = format!("the query is longer than {LONGEST_QUERY} bytes; shorten it");
            return Err(Failure::new(Cause::BadInput, problem));
        }
        let (library, terms) = (&self.library, Query::new(query, &self.library));
        let found = match &self.hybrid {
            Some(hybrid) if !query.trim().is_empty() => {
                hybrid.search(library, query, limit, &Unwatched)?
            }
            _ => library.search(&terms, limit, |_| true),
        };
        let hit = |(place, score)| {
            let passage = library.passage(place);
            Hit {
                id: passage.id.clone(),
                quote: terms.quote(&passage.text).to_owned(),
                source: passage.source.clone(),
                location: passage.location.clone(),
                tier: library.tier(place).name(),
                title: passage.title.clone(),
                score,
            }
        };
        Ok(found.into_iter().map(hit).collect())
    }
}
