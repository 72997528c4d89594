//! The knowledge base and the crawler's status.

use axum::Json;
use axum::extract::rejection::JsonRejection;
use axum::extract::{Query, State};
use axum::response::{IntoResponse, Response};
use questline_api::{ErrorCode, Listing};
use questline_knowledge::crawl::{self, Gap, SourceStatus};
use questline_knowledge::{Added, Provenance, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::refusal::Refusal;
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

/// Work that grows with the number of entries must not stall the router's messages.
async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Refusal> {
    let outcome = tokio::task::spawn_blocking(work).await;
    outcome.map_err(|error| Refusal::new(ErrorCode::Unavailable, error))
}

pub(super) async fn list(State(router): App) -> Result<Response, Refusal> {
    let knowledge = router.knowledge_base.latest().await?;
    off_thread(move || {
        let version = knowledge.version().to_owned();
        Json(Listing { version, entries: knowledge.entries().cloned().collect() }).into_response()
    })
    .await
}

pub(super) async fn add(
    State(router): App,
    body: Result<Json<Box<RawValue>>, JsonRejection>,
) -> Answer<Added> {
    let Json(body) = body?;
    router.storage.check()?;
    let Json(mut entries) =
        off_thread(move || Json::<Vec<Source>>::from_bytes(body.get().as_bytes())).await??;
    let provenance = Provenance::now("the API");
    for entry in &mut entries {
        entry.found.get_or_insert_with(|| provenance.clone());
    }
    Ok(Json(router.knowledge_base.add_owned(entries).await?))
}

pub(super) async fn search(
    State(router): App,
    search: InQuery<Search>,
) -> Result<Response, Refusal> {
    let Query(Search { keywords, pack, limit }) = search?;
    let knowledge = router.knowledge_base.latest().await?;
    off_thread(move || {
        let keywords: Vec<_> = keywords.split(',').map(str::trim).collect();
        Json(knowledge.search(&keywords, pack.as_deref(), limit.unwrap_or(20))).into_response()
    })
    .await
}

pub(super) async fn crawl(State(router): App) -> Answer<Crawl> {
    let key_values = &*router.ports.key_values;
    let knowledge = router.knowledge_base.latest().await?;
    Ok(Json(Crawl {
        sources: crawl::statuses(key_values).await?,
        gaps: crawl::open_gaps(key_values, &knowledge).await?,
    }))
}
