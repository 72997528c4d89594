//! A quote, with its citation.

use serde::Serialize;

use super::collection::{Collection, Place};
use super::query::Query;
use super::ranking::Scored;
use crate::corpus::Flow;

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
    /// The character or author who says it.
    pub speaker: Option<String>,
    /// The scene of a script.
    pub scene: Option<String>,
    /// Whether every player meets it.
    pub flow: Flow,
    /// It may be a comment or code, so it confirms nothing.
    pub looks_like_code: bool,
    /// Comparable only within one search.
    pub score: f32,
}

impl Hit {
    pub(crate) fn new(collection: &Collection, place: Place, quote: &str, score: f32) -> Self {
        let passage = collection.passage(place);
        Self {
            id: passage.id.clone(),
            quote: quote.to_owned(),
            source: passage.source.clone(),
            location: passage.location.clone(),
            tier: collection.tier(place).name(),
            title: passage.title.clone(),
            speaker: passage.speaker.clone(),
            scene: passage.scene.clone(),
            flow: passage.flow,
            looks_like_code: passage.looks_like_code,
            score,
        }
    }
}

impl Collection {
    pub(crate) fn hits(&self, query: &Query, found: Vec<Scored>) -> Vec<Hit> {
        let hit =
            |(place, score)| Hit::new(self, place, query.quote(&self.passage(place).text), score);
        found.into_iter().map(hit).collect()
    }
}
