//! The routes of an operator: deletion, backups, and the log of changes.

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::{Extension, Json};
use questline_api::{BackupCounts, Identity, LoggedChange, Paged};
use questline_core::id::{ContentHash, RunId};

use super::refusal::Refusal;
use super::routes::{Answer, App, Done, InPath, InQuery, Who, bytes_of, uninterrupted};
use super::titles::Watch;
use crate::access::ChangeQuery;

pub(super) async fn me(Extension(caller): Who) -> Json<Identity> {
    Json(caller.identity)
}

pub(super) async fn delete_run(State(router): App, id: InPath<RunId>) -> Done {
    let Path(id) = id?;
    uninterrupted(async move { router.delete_run(&id).await }).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn delete_input(State(router): App, hash: InPath<ContentHash>) -> Done {
    router.delete_input(&hash?.0).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn changes(
    State(router): App,
    query: InQuery<ChangeQuery>,
) -> Answer<Paged<LoggedChange>> {
    Ok(Json(router.changes(&query?.0).await?))
}

pub(super) async fn backup(State(router): App) -> Result<impl IntoResponse, Refusal> {
    Ok(([(CONTENT_TYPE, "application/x-tar")], Body::from_stream(router.backup())))
}

pub(super) async fn restore(
    State(router): App,
    Extension(titles): Watch,
    Extension(caller): Who,
    body: Body,
) -> Answer<BackupCounts> {
    let content = bytes_of(body);
    let restore = async move { router.restore(&titles, content, caller.is_operator).await };
    uninterrupted(restore).await.map(Json)
}
