//! The knowledge base and the crawler's status.

use axum::Json;
use axum::extract::rejection::JsonRejection;
use axum::extract::{Query, State};
use questline_knowledge::crawl::{self, Gap, SourceStatus};
use questline_knowledge::{Added, Found, KnowledgeBaseError, Provenance, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Problem;
use super::routes::{Answer, App, InQuery};
use crate::RouterError;

pub(super) const MAX_BYTES: usize = 128 << 20;

#[derive(Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Listing {
    pub version: String,
    pub entries: Vec<Source>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Search {
    /// Words or phrases, joined by commas.
    keywords: String,
    pack: Option<String>,
    /// 20 by default.
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Crawl {
    sources: Vec<SourceStatus>,
    gaps: Vec<Gap>,
}

impl From<KnowledgeBaseError> for Problem {
    fn from(error: KnowledgeBaseError) -> Self {
        match error {
            KnowledgeBaseError::Refused(problem) => RouterError::Invalid(problem).into(),
            other => Self::unavailable(other),
        }
    }
}

pub(super) async fn list(State(router): App) -> Answer<Listing> {
    let knowledge = router.knowledge_base.latest().await?;
    Ok(Json(Listing {
        version: knowledge.version().to_owned(),
        entries: knowledge.sources().to_vec(),
    }))
}

pub(super) async fn add(
    State(router): App,
    entries: Result<Json<Vec<Source>>, JsonRejection>,
) -> Answer<Added> {
    let Json(mut entries) = entries?;
    for entry in &mut entries {
        entry.found.get_or_insert_with(|| Provenance::now("the API"));
    }
    Ok(Json(router.knowledge_base.add(&entries).await?))
}

pub(super) async fn search(State(router): App, search: InQuery<Search>) -> Answer<Found> {
    let Query(Search { keywords, pack, limit }) = search?;
    let keywords: Vec<_> = keywords.split(',').map(str::trim).collect();
    Ok(Json(router.knowledge_base.latest().await?.search(
        &keywords,
        pack.as_deref(),
        limit.unwrap_or(20),
    )))
}

pub(super) async fn crawl(State(router): App) -> Answer<Crawl> {
    let (key_values, knowledge) =
        (&*router.ports.key_values, router.knowledge_base.latest().await?);
    Ok(Json(Crawl {
        sources: crawl::statuses(key_values).await?,
        gaps: crawl::open_gaps(key_values, &knowledge).await?,
    }))
}
