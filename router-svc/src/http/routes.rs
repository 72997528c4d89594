//! The handlers: each reads a request, calls the router, and words the answer.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::rejection::{JsonRejection, PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::header::{
    CONTENT_LENGTH, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use futures::{StreamExt, TryStreamExt};
use questline_api::{ErrorCode, Info, PackView, RunPage, RunQuery, RunView, Submission};
use questline_core::Timestamp;
use questline_core::event::Event;
use questline_core::id::{BlobRef, ContentHash, RunId};
use questline_core::port::{ByteStream, RunFilter, WorkerCard};
use questline_core::request::RunRequest;
use questline_messages::language::composed;
use schemars::JsonSchema;
use serde::Deserialize;

use super::guard::{check_run, claim_title};
use super::refusal::{Detail, Refusal};
use super::titles::Watch;
use crate::access::Caller;
use crate::queues::{LONGEST_SCRAPE, QueueView};
use crate::{Router, RouterError};

const LONGEST_WAIT_SECONDS: f64 = 60.0;
const DEFAULT_PAGE: usize = 50;
const LARGEST_PAGE: usize = 1_000;

pub(super) type App = State<Arc<Router>>;
pub(super) type Answer<T> = Result<Json<T>, Refusal>;
pub(super) type Done = Result<StatusCode, Refusal>;
pub(super) type Who = Extension<Caller>;
pub(super) type InBody<T> = Result<Json<T>, JsonRejection>;
pub(super) type InPath<T> = Result<Path<T>, PathRejection>;
pub(super) type InQuery<T> = Result<Query<T>, QueryRejection>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Wait {
    /// Seconds to wait for the run to stop running, up to 60.
    pub wait: Option<f64>,
}

impl Wait {
    pub(super) fn duration(&self) -> Duration {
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

pub(super) async fn info(State(router): App) -> Json<Info> {
    Json(router.info())
}

pub(super) async fn packs(State(router): App) -> Json<Vec<PackView>> {
    Json(router.pack_views().to_vec())
}

#[derive(Deserialize)]
pub(super) struct Readiness {
    /// For a load balancer, which must still pass reads and deletions while a store is full.
    #[serde(default)]
    allow_full: bool,
}

pub(super) async fn ready(
    State(router): App,
    query: InQuery<Readiness>,
) -> Result<&'static str, Refusal> {
    let allows_full = query?.allow_full;
    match router.readiness().await {
        Ok(()) => Ok("ready\n"),
        Err(error) if error.is_full && allows_full => Ok("full\n"),
        Err(error) => Err(error.into()),
    }
}

pub(super) async fn metrics(State(router): App, Extension(titles): Watch) -> impl IntoResponse {
    let of_titles = tokio::time::timeout(LONGEST_SCRAPE, titles.metrics_text());
    let (of_runs, of_titles) = tokio::join!(router.metrics_text(), of_titles);
    // Each text ends with the line that closes a scrape.
    let text = match of_titles {
        Ok(of_titles) => [of_runs.trim_end_matches("# EOF\n"), &of_titles].concat(),
        Err(_) => of_runs,
    };
    ([(CONTENT_TYPE, questline_core::metrics::MEDIA_TYPE)], text)
}

pub(super) async fn queues(State(router): App) -> Answer<Vec<QueueView>> {
    Ok(Json(router.queues().await?))
}

pub(super) async fn workers(State(router): App) -> Answer<Vec<WorkerCard>> {
    Ok(Json(router.ports.bus.roll_call().await?))
}

pub(super) fn bytes_of(body: Body) -> ByteStream {
    body.into_data_stream().map_err(std::io::Error::other).boxed()
}

pub(super) async fn upload(
    State(router): App,
    Extension(caller): Who,
    headers: HeaderMap,
    body: Body,
) -> Result<(Extension<Detail>, Json<BlobRef>), Refusal> {
    let declared =
        headers.get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    router.check_upload_size(declared.unwrap_or(0))?;
    let spooled = router.spool(bytes_of(body)).await?;
    let size = spooled.blob.size;
    let blob = router.charged(&caller, size, router.store_input(spooled)).await?;
    Ok((Extension(Detail(blob.hash.to_string())), Json(blob)))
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
pub(super) async fn uninterrupted<T: Send + 'static>(
    change: impl Future<Output = Result<T, RouterError>> + Send + 'static,
) -> Result<T, Refusal> {
    Ok(tokio::spawn(change)
        .await
        .map_err(|error| Refusal::new(ErrorCode::Unavailable, error))??)
}

pub(super) async fn submit(
    State(router): App,
    Extension(caller): Who,
    wait: InQuery<Wait>,
    headers: HeaderMap,
    request: InBody<RunRequest>,
) -> Result<(StatusCode, Extension<Detail>, Json<RunView>), Refusal> {
    let wait = wait?.duration();
    let Json(mut request) = request?;
    claim_title(&caller, &mut request.title)?;
    if request.files.iter().any(|file| questline_core::watch::is_own_role(&file.role)) {
        return Err(RouterError::Invalid(
            "only a title's own runs have files of that role".to_owned(),
        )
        .into());
    }
    let header = |name| {
        headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
    };
    let mut idempotency_key = header("idempotency-key").filter(|key| !key.is_empty());
    // One team's keys must not stand in another's way.
    if caller.is_limited() {
        idempotency_key =
            idempotency_key.map(|key| serde_json::json!([request.title, key]).to_string());
    }
    // W3C Trace Context says to start a new trace when the header is malformed.
    let traceparent = header("traceparent").and_then(|text| text.try_into().ok());
    let submission = Submission { request, idempotency_key, traceparent };
    let accepting = router.clone();
    let accept = async move {
        let files = submission.request.files.clone();
        let view = accepting.submit(submission).await?;
        accepting.note_input_uses(view.title.as_deref(), &files).await;
        Ok(view)
    };
    let mut view = uninterrupted(accept).await?;
    if !wait.is_zero() {
        // The run is accepted whatever happens now, and the client must learn its id.
        view = router.run_view(&view.run_id, wait).await.unwrap_or(view);
    }
    let status = if view.status.has_ended() { StatusCode::OK } else { StatusCode::ACCEPTED };
    Ok((status, Extension(Detail(view.run_id.to_string())), Json(view)))
}

pub(super) async fn list(
    State(router): App,
    Extension(caller): Who,
    page: InQuery<Page>,
) -> Answer<Vec<RunView>> {
    let Query(Page { dead, before, after, limit }) = page?;
    let limit = limit.unwrap_or(DEFAULT_PAGE);
    if limit > LARGEST_PAGE {
        return Err(RouterError::Invalid(format!(
            "limit is {LARGEST_PAGE} at most; page with `after`"
        ))
        .into());
    }
    if let Some(last) = &after {
        check_run(&router, &caller, last).await?;
    }
    let filter = RunFilter { dead_only: dead.unwrap_or(false), before, limit };
    let mut runs = router.list(filter, after.as_ref()).await?;
    let mut is_full_page = runs.len() == limit;
    let mut last = runs.last().map(|run| run.run_id.clone());
    runs.retain(|run| caller.may_see(run.title.as_deref()));
    // Other titles' runs must not leave a limited token's page short.
    while caller.is_limited() && is_full_page && runs.len() < limit {
        let more = router.list(RunFilter { limit: LARGEST_PAGE, ..filter }, last.as_ref()).await?;
        is_full_page = more.len() == LARGEST_PAGE;
        last = more.last().map(|run| run.run_id.clone());
        runs.extend(more.into_iter().filter(|run| caller.may_see(run.title.as_deref())));
    }
    runs.truncate(limit);
    Ok(Json(runs))
}

pub(super) async fn search(
    State(router): App,
    Extension(caller): Who,
    query: InQuery<RunQuery>,
) -> Answer<RunPage> {
    let Query(query) = query?;
    let title = query.title.as_deref().map(composed);
    let query = RunQuery { title, titles: caller.identity.titles, ..query };
    Ok(Json(router.search_runs(&query).await?))
}

pub(super) async fn run(
    State(router): App,
    id: InPath<RunId>,
    wait: InQuery<Wait>,
) -> Answer<RunView> {
    Ok(Json(router.run_view(&id?.0, wait?.duration()).await?))
}

pub(super) async fn request(State(router): App, id: InPath<RunId>) -> Answer<RunRequest> {
    Ok(Json(router.load(&id?.0).await?.run.spec.request))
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
    Ok(download(&name, size, content))
}

/// A stored file as an answer. A page among them can run no script.
pub(super) fn download(name: &str, size: u64, content: ByteStream) -> impl IntoResponse + use<> {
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
    (headers, [(CONTENT_LENGTH, size)], Body::from_stream(content))
}
