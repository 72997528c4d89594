//! The HTTP API.

mod console;
mod error;
mod knowledge;
mod openapi;
mod routes;

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::StatusCode;
use axum::http::header::AUTHORIZATION;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
pub use error::{ErrorCode, Problem};
pub use knowledge::Listing;
pub use openapi::document as openapi;
pub use routes::Info;

use crate::Router;

/// The most bytes in a request, other than an upload.
const MAX_BODY_BYTES: usize = 1 << 20;

/// With any tokens, each `/v1` route needs one of them.
pub fn api(router: Arc<Router>, tokens: &[&str]) -> axum::Router {
    let tokens: Arc<[blake3::Hash]> =
        tokens.iter().map(|token| blake3::hash(token.as_bytes())).collect();
    axum::Router::new()
        .route("/v1/info", get(routes::info))
        .route("/v1/inputs", post(routes::upload))
        .route("/v1/inputs/{hash}", get(routes::input))
        .route("/v1/runs", post(routes::submit).get(routes::list))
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
        .route("/openapi.json", get(async || axum::Json(openapi())))
        .fallback(async || {
            Problem::new(
                StatusCode::NOT_FOUND,
                ErrorCode::NotFound,
                "no such route; see /openapi.json",
            )
        })
        .method_not_allowed_fallback(async || {
            let problem = "this route does not take that method; see /openapi.json";
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, ErrorCode::Invalid, problem)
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
    if request
        .headers()
        .get("sec-fetch-site")
        .is_some_and(|site| site != "same-origin" && site != "none")
    {
        return Problem::new(
            StatusCode::FORBIDDEN,
            ErrorCode::Unauthorized,
            "another site may not call this API",
        )
        .into_response();
    }
    let header = request.headers().get(AUTHORIZATION).and_then(|header| header.to_str().ok());
    let token = header
        .and_then(|header| header.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    // BLAKE3 hashes compare in constant time.
    if tokens.is_empty()
        || token.is_some_and(|(_, token)| tokens.contains(&blake3::hash(token.trim().as_bytes())))
    {
        return next.run(request).await;
    }
    let problem =
        "the token is missing or wrong; send `Authorization: Bearer TOKEN`, or set QUESTLINE_TOKEN";
    Problem::new(StatusCode::UNAUTHORIZED, ErrorCode::Unauthorized, problem).into_response()
}
