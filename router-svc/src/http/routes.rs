//! The handlers: each reads a request, calls the router, and words the answer.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::rejection::{JsonRejection, PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::header::{
    CONTENT_LENGTH, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use futures::{StreamExt, TryStreamExt};
use questline_api::{ErrorCode, Info, PackView, RunPage, RunQuery, RunView, Submission};
use questline_core::Timestamp;
use questline_core::event::{Event, EventKind};
use questline_core::id::{BlobRef, ContentHash, RunId};
use questline_core::pack::RegistryError;
use questline_core::port::{EventFilter, RunFilter, WorkerCard};
use questline_core::request::RunRequest;
use schemars::JsonSchema;
use serde::Deserialize;

use super::refusal::Refusal;
use crate::queues::QueueView;
use crate::{Router, RouterError};

const LONGEST_WAIT_SECONDS: f64 = 60.0;
const DEFAULT_PAGE: usize = 50;
const LARGEST_PAGE: usize = 1_000;

pub(super) type App = State<Arc<Router>>;
pub(super) type Answer<T> = Result<Json<T>, Refusal>;
pub(super) type InPath<T> = Result<Path<T>, PathRejection>;
pub(super) type InQuery<T> = Result<Query<T>, QueryRejection>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Wait {
    /// Seconds to wait for the run to stop running, up to 60.
    wait: Option<f64>,
}

impl Wait {
    fn duration(&self) -> Duration {
        Duration::try_from_secs_f64(self.wait.unwrap_or(0.0).min(LONGEST_WAIT_SECONDS))
            .unwrap_or_default()
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Page {
    /// Only dead letters.
    dead: Option<bool>,
    /// Only runs created before this time, in Unix milliseconds.
    before: Option<Timestamp>,
    /// Only runs that are listed after this one. Give a page's last id to get the next page.
    after: Option<RunId>,
    /// 50 by default, and up to 1,000.
    limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Following {
    run: Option<RunId>,
    kind: Option<String>,
    /// Start from the oldest event kept.
    replay: Option<bool>,
}

pub(super) async fn info(State(router): App) -> Json<Info> {
    Json(router.info())
}

pub(super) async fn packs(State(router): App) -> Json<Vec<PackView>> {
    Json(router.pack_views().to_vec())
}

pub(super) async fn ready(State(router): App) -> Result<&'static str, Refusal> {
    Ok(router.readiness().await.map(|()| "ready\n")?)
}

pub(super) async fn metrics(State(router): App) -> impl IntoResponse {
    ([(CONTENT_TYPE, questline_core::metrics::MEDIA_TYPE)], router.metrics_text().await)
}

pub(super) async fn queues(State(router): App) -> Answer<Vec<QueueView>> {
    Ok(Json(router.queues().await?))
}

pub(super) async fn workers(State(router): App) -> Answer<Vec<WorkerCard>> {
    Ok(Json(router.ports.bus.roll_call().await?))
}

pub(super) async fn upload(State(router): App, headers: HeaderMap, body: Body) -> Answer<BlobRef> {
    let declared =
        headers.get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    router.check_upload_size(declared.unwrap_or(0))?;
    let content = body.into_data_stream().map_err(std::io::Error::other);
    Ok(Json(router.upload(content.boxed()).await?))
}

pub(super) async fn input(State(router): App, hash: InPath<ContentHash>) -> Answer<BlobRef> {
    let Path(hash) = hash?;
    let held = router.held_input(&hash).await?;
    let blob = held.ok_or_else(|| RouterError::NotFound(format!("input {hash} is not held")))?;
    Ok(Json(blob))
}

/// Makes a change in a task of its own.
///
/// A handler is dropped when its client hangs up, which would leave a committed change for the sweeper to publish.
async fn uninterrupted(
    change: impl Future<Output = Result<RunView, RouterError>> + Send + 'static,
) -> Result<RunView, Refusal> {
    Ok(tokio::spawn(change)
        .await
        .map_err(|error| Refusal::new(ErrorCode::Unavailable, error))??)
}

pub(super) async fn submit(
    State(router): App,
    wait: InQuery<Wait>,
    headers: HeaderMap,
    request: Result<Json<RunRequest>, JsonRejection>,
) -> Result<(StatusCode, Json<RunView>), Refusal> {
    let wait = wait?.duration();
    let Json(request) = request?;
    let header = |name| {
        headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
    };
    let idempotency_key = header("idempotency-key").filter(|key| !key.is_empty());
    // W3C Trace Context says to start a new trace when the header is malformed.
    let traceparent = header("traceparent").and_then(|text| text.try_into().ok());
    let submission = Submission { request, idempotency_key, traceparent };
    let accepting = router.clone();
    let mut view = uninterrupted(async move { accepting.submit(submission).await }).await?;
    if !wait.is_zero() {
        // The run is accepted whatever happens now, and the client must learn its id.
        view = router.run_view(&view.run_id, wait).await.unwrap_or(view);
    }
    let status = if view.status.has_ended() { StatusCode::OK } else { StatusCode::ACCEPTED };
    Ok((status, Json(view)))
}

pub(super) async fn list(State(router): App, page: InQuery<Page>) -> Answer<Vec<RunView>> {
    let Query(Page { dead, before, after, limit }) = page?;
    let limit = limit.unwrap_or(DEFAULT_PAGE);
    if limit > LARGEST_PAGE {
        return Err(RouterError::Invalid(format!(
            "limit is {LARGEST_PAGE} at most; page with `after`"
        ))
        .into());
    }
    let filter = RunFilter { dead_only: dead.unwrap_or(false), before, limit };
    Ok(Json(router.list(filter, after.as_ref()).await?))
}

pub(super) async fn search(State(router): App, query: InQuery<RunQuery>) -> Answer<RunPage> {
    Ok(Json(router.search_runs(&query?.0).await?))
}

pub(super) async fn run(
    State(router): App,
    id: InPath<RunId>,
    wait: InQuery<Wait>,
) -> Answer<RunView> {
    Ok(Json(router.run_view(&id?.0, wait?.duration()).await?))
}

pub(super) async fn events(State(router): App, id: InPath<RunId>) -> Answer<Vec<Event>> {
    Ok(Json(router.events(&id?.0).await?))
}

pub(super) async fn cancel(State(router): App, id: InPath<RunId>) -> Answer<RunView> {
    let Path(id) = id?;
    uninterrupted(async move { router.cancel(&id).await }).await.map(Json)
}

pub(super) async fn retry(State(router): App, id: InPath<RunId>) -> Answer<RunView> {
    let Path(id) = id?;
    uninterrupted(async move { router.retry(&id).await }).await.map(Json)
}

pub(super) async fn file(
    State(router): App,
    path: InPath<(RunId, String)>,
) -> Result<impl IntoResponse, Refusal> {
    let Path((id, name)) = path?;
    let (size, content) = router.file(&id, &name).await?;
    let media_type = match name.rsplit('.').next() {
        Some("json") => "application/json",
        Some("html") => "text/html; charset=utf-8",
        Some("md") => "text/markdown; charset=utf-8",
        Some("csv") => "text/csv; charset=utf-8",
        _ => "text/plain; charset=utf-8",
    };
    let policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
    let headers = [
        (CONTENT_TYPE, media_type),
        (CONTENT_SECURITY_POLICY, policy),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    Ok((headers, [(CONTENT_LENGTH, size)], Body::from_stream(content)))
}

pub(super) async fn follow(
    State(router): App,
    following: InQuery<Following>,
) -> Result<impl IntoResponse, Refusal> {
    let Query(Following { run, kind, replay }) = following?;
    let kind = kind.as_deref().map(event_kind).transpose()?;
    let filter = EventFilter { run, kind, replay: replay.unwrap_or(false) };
    let events = router.ports.bus.events(filter).await?;
    let lines = events.map(|event| Ok::<_, Infallible>([&event[..], b"\n"].concat()));
    Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)))
}

fn event_kind(asked: &str) -> Result<&'static str, RouterError> {
    let known = EventKind::all_names().find(|name| *name == asked);
    known.ok_or_else(|| {
        let unknown = RegistryError::unknown("event kind", asked, EventKind::all_names());
        RouterError::Invalid(unknown.to_string())
    })
}
