//! The routes of watched titles.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::{Extension, Json};
use chrono::NaiveDate;
use futures::{StreamExt, stream};
use questline_api::{Check, FlagDecision, Mark, Portfolio, TitleFile, TitleSpec, TitleView};
use questline_messages::language::composed;
use schemars::JsonSchema;
use serde::Deserialize;

use super::refusal::{Detail, Refusal};
use super::routes::{
    Answer, App, Done, InBody, InPath, InQuery, Wait, Who, bytes_of, download, uninterrupted,
};
use crate::RouterError;
use crate::titles::{PortfolioQuery, Showing, Titles};

pub(super) type Watch = Extension<Arc<Titles>>;
type Logged<T> = Result<(Extension<Detail>, T), Refusal>;

/// A title's name in an address. Names that look the same are the same.
#[derive(Deserialize)]
#[serde(from = "String")]
pub(super) struct TitleName(String);

impl From<String> for TitleName {
    fn from(name: String) -> Self {
        Self(composed(&name))
    }
}

impl std::ops::Deref for TitleName {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct InRole {
    /// The file's role. It is the pack's main one by default.
    role: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Running {
    /// Seconds to wait for the check to end, up to 60. That is also the default.
    wait: Option<f64>,
    /// Do only what the title's schedule has made due, and wait for it.
    if_due: Option<bool>,
}

pub(super) async fn list(
    Extension(titles): Watch,
    Extension(caller): Who,
    query: InQuery<PortfolioQuery>,
) -> Answer<Portfolio> {
    Ok(Json(titles.portfolio(&query?.0, |name| caller.may_see(Some(name))).await?))
}

pub(super) async fn show(
    Extension(titles): Watch,
    name: InPath<TitleName>,
    showing: InQuery<Showing>,
) -> Answer<TitleView> {
    Ok(Json(titles.view(&name?.0, showing?.0).await?))
}

pub(super) async fn add(
    titles: Watch,
    caller: Who,
    name: InPath<TitleName>,
    spec: InBody<TitleSpec>,
) -> Logged<Json<TitleView>> {
    store(titles, caller, name?.0, spec?.0, false).await
}

pub(super) async fn define(
    titles: Watch,
    caller: Who,
    name: InPath<TitleName>,
    spec: InBody<TitleSpec>,
) -> Logged<Json<TitleView>> {
    store(titles, caller, name?.0, spec?.0, true).await
}

async fn store(
    Extension(titles): Watch,
    Extension(caller): Who,
    name: TitleName,
    spec: TitleSpec,
    replaces: bool,
) -> Logged<Json<TitleView>> {
    // The log of changes outlives a title's data, and the question or an input may name a player.
    let mut logged = serde_json::to_value(&spec).map_err(RouterError::from)?;
    if let Some(fields) = logged.as_object_mut() {
        fields.retain(|name, _| !matches!(name.as_str(), "query" | "inputs"));
    }
    let detail = Detail(logged.to_string());
    let define = async move {
        titles.define(&name, spec, caller.authority(), replaces).await?;
        titles.view(&name, Showing::default()).await
    };
    Ok((Extension(detail), Json(uninterrupted(define).await?)))
}

pub(super) async fn remove(Extension(titles): Watch, name: InPath<TitleName>) -> Done {
    let Path(name) = name?;
    uninterrupted(async move { titles.remove(&name).await }).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn push(
    State(router): App,
    Extension(titles): Watch,
    Extension(caller): Who,
    path: InPath<(TitleName, String)>,
    role: InQuery<InRole>,
    body: Body,
) -> Answer<TitleFile> {
    let Path((name, file)) = path?;
    let Query(InRole { role }) = role?;
    let spooled = router.spool(bytes_of(body)).await?;
    let push = async move {
        let size = spooled.blob.size;
        router.charged(&caller, size, titles.push(&name, role.as_deref(), &file, spooled)).await
    };
    uninterrupted(push).await.map(Json)
}

pub(super) async fn drop_file(
    Extension(titles): Watch,
    path: InPath<(TitleName, String)>,
    role: InQuery<InRole>,
) -> Done {
    let Path((name, file)) = path?;
    titles.drop_file(&name, role?.role.as_deref(), &file).await?;
    Ok(StatusCode::NO_CONTENT)
}

fn with_status(check: Check) -> (StatusCode, Json<Check>) {
    (if check.done { StatusCode::OK } else { StatusCode::ACCEPTED }, Json(check))
}

pub(super) async fn run(
    Extension(titles): Watch,
    name: InPath<TitleName>,
    running: InQuery<Running>,
) -> Result<(StatusCode, Json<Check>), Refusal> {
    let Path(name) = name?;
    let Query(Running { wait, if_due }) = running?;
    if if_due == Some(true) {
        let check = uninterrupted(async move { titles.catch_up(&name).await }).await?;
        return Ok(with_status(check.unwrap_or(Check { done: true, ..Check::default() })));
    }
    let wait: Duration = Wait { wait: wait.or(Some(f64::MAX)) }.duration();
    let ticket = titles.request(&name).await?;
    Ok(with_status(titles.outcome(&name, ticket, wait).await?))
}

pub(super) async fn check(
    Extension(titles): Watch,
    path: InPath<(TitleName, u64)>,
    wait: InQuery<Wait>,
) -> Result<(StatusCode, Json<Check>), Refusal> {
    let Path((name, ticket)) = path?;
    Ok(with_status(titles.outcome(&name, ticket, wait?.duration()).await?))
}

pub(super) async fn mark(
    Extension(titles): Watch,
    name: InPath<TitleName>,
    mark: InBody<Mark>,
) -> Logged<StatusCode> {
    let Json(mark) = mark?;
    let detail = Detail(format!("{} {}", mark.date, mark.label));
    titles.mark(&name?.0, mark).await?;
    Ok((Extension(detail), StatusCode::NO_CONTENT))
}

pub(super) async fn unmark(Extension(titles): Watch, path: InPath<(TitleName, NaiveDate)>) -> Done {
    let Path((name, date)) = path?;
    titles.unmark(&name, date).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The log of changes outlives a title's data, so it does not name the account.
pub(super) async fn decide(
    Extension(titles): Watch,
    name: InPath<TitleName>,
    body: InBody<FlagDecision>,
) -> Logged<StatusCode> {
    let Json(FlagDecision { account, decision }) = body?;
    titles.decide(&name?.0, &account, decision).await?;
    Ok((Extension(Detail(format!("{decision:?}").to_lowercase())), StatusCode::NO_CONTENT))
}

pub(super) async fn history(
    Extension(titles): Watch,
    name: InPath<TitleName>,
) -> Result<impl IntoResponse, Refusal> {
    let table = titles.history_csv(&name?.0).await?;
    Ok(download("history.csv", table.len() as u64, stream::iter([Ok(table.into())]).boxed()))
}

pub(super) async fn report(
    Extension(titles): Watch,
    path: InPath<(TitleName, String, String)>,
) -> Result<impl IntoResponse, Refusal> {
    let Path((name, run, file)) = path?;
    let run = Some(run).filter(|run| run != "latest").map(|run| run.parse()).transpose();
    let run = run.map_err(|error| RouterError::Invalid(format!("{error}, or `latest`")))?;
    let (size, content) = titles.report_file(&name, run.as_ref(), &file).await?;
    Ok(download(&file, size, content))
}
