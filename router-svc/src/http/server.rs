//! The table of routes, and who may call them.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::header::AUTHORIZATION;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use questline_api::ErrorCode;

use super::refusal::{MAX_BODY_BYTES, Refusal};
use super::{console, knowledge, openapi, routes};
use crate::Router;

/// The API, the console and the health routes. With any tokens, each `/v1` route needs one of them.
pub fn api(router: Arc<Router>, tokens: &[&str]) -> axum::Router {
    let tokens: Arc<[blake3::Hash]> =
        tokens.iter().map(|token| blake3::hash(token.as_bytes())).collect();
    axum::Router::new()
        .route("/v1/info", get(routes::info))
        .route("/v1/packs", get(routes::packs))
        .route("/v1/inputs", post(routes::upload))
        .route("/v1/inputs/{hash}", get(routes::input))
        .route("/v1/runs", post(routes::submit).get(routes::list))
        .route("/v1/runs/search", get(routes::search))
        .route("/v1/runs/{id}", get(routes::run))
        .route("/v1/runs/{id}/events", get(routes::events))
        .route("/v1/runs/{id}/files/{name}", get(routes::file))
        .route("/v1/runs/{id}/cancel", post(routes::cancel))
        .route("/v1/runs/{id}/retry", post(routes::retry))
        .route("/v1/events", get(routes::follow))
        .route("/v1/queues", get(routes::queues))
        .route("/v1/workers", get(routes::workers))
        .route(
            "/v1/knowledge",
            get(knowledge::list)
                .post(knowledge::add)
                .layer(DefaultBodyLimit::max(knowledge::MAX_BYTES)),
        )
        .route("/v1/knowledge/search", get(knowledge::search))
        .route("/v1/crawl", get(knowledge::crawl))
        .route_layer(middleware::from_fn_with_state(tokens, authorise))
        .merge(console::routes())
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(routes::ready))
        .route("/metrics", get(routes::metrics))
        .route("/openapi.json", get(async || axum::Json(openapi::document())))
        .fallback(async || Refusal::new(ErrorCode::NotFound, "no such route; see /openapi.json"))
        .method_not_allowed_fallback(async || {
            let problem = "this route does not take that method; see /openapi.json";
            Refusal::new(ErrorCode::Invalid, problem).with_status(StatusCode::METHOD_NOT_ALLOWED)
        })
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(router)
}

async fn authorise(
    State(tokens): State<Arc<[blake3::Hash]>>,
    request: Request,
    next: Next,
) -> Response {
    // With no token to ask for, nothing else keeps another site's page from using a visitor's browser.
    let site = request.headers().get("sec-fetch-site");
    if site.is_some_and(|site| site != "same-origin" && site != "none") {
        let refusal = Refusal::new(ErrorCode::Unauthorized, "another site may not call this API");
        return refusal.with_status(StatusCode::FORBIDDEN).into_response();
    }
    // BLAKE3 hashes compare in constant time.
    let offered = bearer_token(request.headers()).map(|token| blake3::hash(token.as_bytes()));
    if tokens.is_empty() || offered.is_some_and(|hash| tokens.contains(&hash)) {
        return next.run(request).await;
    }
    let problem =
        "the token is missing or wrong; send `Authorization: Bearer TOKEN`, or set QUESTLINE_TOKEN";
    Refusal::new(ErrorCode::Unauthorized, problem).into_response()
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}
