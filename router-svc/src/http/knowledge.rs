//! The knowledge base and the crawler's status.

use axum::Json;
use axum::extract::rejection::JsonRejection;
use axum::extract::{Query, State};
use questline_api::Listing;
use questline_knowledge::crawl::{self, Gap, SourceStatus};
use questline_knowledge::{Added, Found, Provenance, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::routes::{Answer, App, InQuery};

pub(super) const MAX_BYTES: usize = 128 << 20;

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
    let knowledge = router.knowledge_base.latest().await?;
    Ok(Json(knowledge.search(&keywords, pack.as_deref(), limit.unwrap_or(20))))
}

pub(super) async fn crawl(State(router): App) -> Answer<Crawl> {
    let key_values = &*router.ports.key_values;
    let knowledge = router.knowledge_base.latest().await?;
    Ok(Json(Crawl {
        sources: crawl::statuses(key_values).await?,
        gaps: crawl::open_gaps(key_values, &knowledge).await?,
    }))
}
