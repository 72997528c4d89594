//! Lets a request through if its token may make it, and logs the changes.

use axum::extract::rejection::RawPathParamsRejection;
use axum::extract::{RawPathParams, Request, State};
use axum::http::header::AUTHORIZATION;
use axum::http::{HeaderMap, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use percent_encoding::percent_decode_str;
use questline_api::{ErrorCode, LoggedChange, Role};
use questline_core::id::RunId;
use questline_core::now;
use questline_messages::language::composed;

use super::refusal::{Detail, Refusal};
use super::server::Api;
use crate::access::Caller;
use crate::{Router, RouterError};

const MAX_LOGGED_CHARS: usize = 500;

/// What a group of routes asks of its callers.
#[derive(Clone)]
pub(super) struct Guard {
    pub api: Api,
    pub role: Role,
    pub is_for_all_titles: bool,
}

pub(super) async fn guard(
    State(guard): State<Guard>,
    in_path: Result<RawPathParams, RawPathParamsRejection>,
    mut request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let caller = guard.identify(request.headers())?;
    let in_path =
        in_path.map_err(|rejection| Refusal::new(ErrorCode::Invalid, rejection.body_text()))?;
    let what = is_logged(&request, &caller).then(|| {
        let address = request.uri().to_string();
        let what =
            format!("{} {}", request.method(), percent_decode_str(&address).decode_utf8_lossy());
        what.chars().take(MAX_LOGGED_CHARS).collect()
    });
    let is_deletion = request.method() == Method::DELETE;
    let response = match guard.permit(&caller, &in_path).await {
        Ok(()) => {
            request.extensions_mut().insert(caller.clone());
            next.run(request).await
        }
        Err(error) => Refusal::from(error).into_response(),
    };
    let status = response.status();
    // A deletion that fails may have done part of its work.
    let may_have_changed = status.is_success() || (is_deletion && status.is_server_error());
    if let Some(what) = what.filter(|_| may_have_changed || status == StatusCode::FORBIDDEN) {
        let detail = response
            .extensions()
            .get::<Detail>()
            .map(|detail| detail.0.chars().take(MAX_LOGGED_CHARS).collect());
        let who = caller.identity.name;
        guard
            .api
            .router
            .log_change(&LoggedChange { at: now(), who, what, detail, status: status.as_u16() })
            .await;
    }
    Ok(response)
}

/// Where all share a token, a line for each upload and run would name nobody and cost every run a write.
fn is_logged(request: &Request, caller: &Caller) -> bool {
    let path = request.uri().path();
    let is_routine = matches!(path, "/v1/runs" | "/v1/inputs")
        || path.ends_with("/run")
        || path.ends_with("/provide");
    // A backup on this machine may only read the data folder.
    let is_own_backup = caller.is_operator && path == "/v1/backup";
    request.method() != Method::GET && !is_own_backup && (caller.is_named || !is_routine)
}

impl Guard {
    fn identify(&self, headers: &HeaderMap) -> Result<Caller, Refusal> {
        // With no token to ask for, nothing else keeps another site's page from using a visitor's browser.
        let site = headers.get("sec-fetch-site");
        if site.is_some_and(|site| site != "same-origin" && site != "none") {
            return Err(
                RouterError::Forbidden("another site may not call this API".to_owned()).into()
            );
        }
        self.api.access.caller(bearer_token(headers)).ok_or_else(|| {
            let problem = "the token is missing or wrong; send `Authorization: Bearer TOKEN`, or set QUESTLINE_TOKEN";
            Refusal::new(ErrorCode::Unauthorized, problem)
        })
    }

    async fn permit(&self, caller: &Caller, in_path: &RawPathParams) -> Result<(), RouterError> {
        let name = &caller.identity.name;
        if caller.identity.role < self.role {
            let needed = if self.role == Role::Admin { "admin" } else { "submit" };
            return Err(RouterError::Forbidden(format!(
                "this needs the role {needed}, which the token {name:?} lacks"
            )));
        }
        if !caller.is_limited() {
            return Ok(());
        }
        if self.is_for_all_titles {
            return Err(RouterError::Forbidden(format!(
                "this concerns every title, and the token {name:?} is limited to some"
            )));
        }
        for (key, value) in in_path {
            match key {
                "title" => check_title(caller, Some(&composed(value)))?,
                "id" => {
                    let Ok(id) = value.parse::<RunId>() else { continue };
                    check_run(&self.api.router, caller, &id).await?;
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// To a token that is limited to titles, another's run does not exist.
pub(super) async fn check_run(
    router: &Router,
    caller: &Caller,
    id: &RunId,
) -> Result<(), RouterError> {
    if !caller.is_limited() {
        return Ok(());
    }
    let title = router.load(id).await?.run.spec.request.title;
    if caller.may_see(title.as_deref()) { Ok(()) } else { Err(RouterError::NoSuchRun(id.clone())) }
}

pub(super) fn check_title(caller: &Caller, title: Option<&str>) -> Result<(), RouterError> {
    if caller.may_see(title) {
        return Ok(());
    }
    let name = &caller.identity.name;
    let own = caller.identity.titles.as_deref().unwrap_or_default().join(", ");
    let asked = match title {
        Some(title) => format!("this is for {title:?}"),
        None => "name one, as with --title".to_owned(),
    };
    Err(RouterError::Forbidden(format!(
        "the token {name:?} is only for the titles: {own}; {asked}"
    )))
}

/// Gives what has no title the caller's own, if it has only one, and refuses any other's.
pub(super) fn claim_title(caller: &Caller, title: &mut Option<String>) -> Result<(), RouterError> {
    *title = title.as_deref().map(composed);
    if let Some([only]) = caller.identity.titles.as_deref() {
        title.get_or_insert_with(|| only.clone());
    }
    check_title(caller, title.as_deref())
}

pub(super) fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}
