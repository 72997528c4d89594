//! The table of routes, with the role that each needs.

use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::middleware::from_fn_with_state;
use axum::routing::{delete, get, post, put};
use questline_api::{ErrorCode, Role};
use questline_core::seconds::Seconds;
use tokio_util::sync::CancellationToken;

use super::guard::{Guard, guard};
use super::refusal::{MAX_BODY_BYTES, Refusal};
use super::{admin, console, events, knowledge, openapi, records, routes, titles};
use crate::{Access, Router, Sample, Titles};

const TIDY_PAUSE: Duration = Duration::from_secs(600);
/// A finished batch sends a row for each of its jobs.
const MAX_BATCH_BYTES: usize = 256 << 20;

type Routes = axum::Router<Arc<Router>>;

/// All that a router serves.
#[derive(Clone)]
pub struct Api {
    /// The runs.
    pub router: Arc<Router>,
    /// The watched titles.
    pub titles: Arc<Titles>,
    /// Who may call the `/v1` routes.
    pub access: Arc<Access>,
    /// What an empty console offers.
    pub samples: Arc<[Sample]>,
    /// How long an upload or an output is kept after its last use.
    pub blobs_kept_for: Seconds,
}

impl Api {
    /// The API, the console and the health routes.
    pub fn routes(&self) -> axum::Router {
        let needing = |role, is_for_all_titles, routes: Routes| {
            let state = Guard { api: self.clone(), role, is_for_all_titles };
            routes.route_layer(from_fn_with_state(state, guard))
        };
        axum::Router::new()
            .merge(needing(Role::Read, false, reading()))
            .merge(needing(Role::Submit, false, submitting()))
            .merge(needing(Role::Admin, false, managing()))
            .merge(needing(Role::Admin, true, operating()))
            .merge(console::routes())
            .route("/healthz", get(async || "ok\n"))
            .route("/readyz", get(routes::ready))
            .route("/metrics", get(routes::metrics))
            .route("/openapi.json", get(async || axum::Json(openapi::document())))
            .fallback(async || {
                Refusal::new(ErrorCode::NotFound, "no such route; see /openapi.json")
            })
            .method_not_allowed_fallback(async || {
                let problem = "this route does not take that method; see /openapi.json";
                Refusal::new(ErrorCode::Invalid, problem)
                    .with_status(StatusCode::METHOD_NOT_ALLOWED)
            })
            .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
            .layer(Extension(self.titles.clone()))
            .layer(Extension(self.samples.clone()))
            .layer(Extension(self.access.clone()))
            .with_state(self.router.clone())
    }

    /// Moves runs, follows the titles' schedules and removes old records, until `stop`.
    pub async fn run(&self, stop: CancellationToken) {
        let tidy = async {
            loop {
                let tidied = tokio::try_join!(
                    self.router.drop_old_batches(),
                    self.router.drop_old_changes(),
                    self.router.drop_old_input_uses(self.blobs_kept_for),
                    self.router.drop_old_output_uses(self.blobs_kept_for)
                );
                if let Err(error) = tidied {
                    tracing::debug!(%error, "cannot remove old records");
                }
                tokio::time::sleep(TIDY_PAUSE).await;
            }
        };
        tokio::join!(
            self.router.run(stop.clone()),
            self.titles.run(stop.clone()),
            stop.run_until_cancelled(tidy)
        );
    }
}

fn reading() -> Routes {
    Routes::new()
        .route("/v1/info", get(routes::info))
        .route("/v1/me", get(admin::me))
        .route("/v1/packs", get(routes::packs))
        .route("/v1/runs", get(routes::list))
        .route("/v1/runs/search", get(routes::search))
        .route("/v1/runs/{id}", get(routes::run))
        .route("/v1/runs/{id}/request", get(routes::request))
        .route("/v1/runs/{id}/events", get(routes::events))
        .route("/v1/runs/{id}/files/{name}", get(routes::file))
        .route("/v1/events", get(events::follow))
        .route("/v1/queues", get(routes::queues))
        .route("/v1/workers", get(routes::workers))
        .route("/v1/knowledge", get(knowledge::list))
        .route("/v1/knowledge/search", get(knowledge::search))
        .route("/v1/crawl", get(knowledge::crawl))
        .route("/v1/titles", get(titles::list))
        .route("/v1/titles/{title}", get(titles::show))
        .route("/v1/titles/{title}/history.csv", get(titles::history))
        .route("/v1/titles/{title}/reports/{run}/{name}", get(titles::report))
        .route("/v1/batches", get(records::batches))
        .route("/v1/batches/{batch}", get(records::batch))
        .route("/v1/datasets", get(records::datasets))
        .route("/v1/datasets/{dataset}", get(records::dataset))
        .route("/v1/samples", get(records::samples))
}

fn submitting() -> Routes {
    Routes::new()
        .route("/v1/inputs", post(routes::upload))
        .route("/v1/inputs/{hash}", get(routes::input))
        .route("/v1/runs", post(routes::submit))
        .route("/v1/runs/{id}/cancel", post(routes::cancel))
        .route("/v1/runs/{id}/retry", post(routes::retry))
        .route("/v1/titles/{title}/files/{*name}", put(titles::push).delete(titles::drop_file))
        .route("/v1/titles/{title}/run", post(titles::run))
        .route("/v1/titles/{title}/checks/{ticket}", get(titles::check))
        .route("/v1/titles/{title}/marks", post(titles::mark))
        .route("/v1/titles/{title}/marks/{date}", delete(titles::unmark))
        .route("/v1/titles/{title}/flags", post(titles::decide))
        .route(
            "/v1/batches/{batch}",
            put(records::save_batch).layer(DefaultBodyLimit::max(MAX_BATCH_BYTES)),
        )
        .route("/v1/datasets", post(records::save_dataset))
        .route("/v1/datasets/{dataset}/provide", post(records::provide))
        .route("/v1/samples/{sample}", post(records::save_sample))
}

/// What a token that is limited to titles may do within them.
fn managing() -> Routes {
    Routes::new()
        .route("/v1/runs/{id}", delete(admin::delete_run))
        .route("/v1/titles/{title}", post(titles::add).put(titles::define).delete(titles::remove))
        .route("/v1/titles/{title}/datasets/{dataset}", post(records::push_dataset))
        .route("/v1/datasets/{dataset}", delete(records::delete_dataset))
}

/// What concerns every title.
fn operating() -> Routes {
    Routes::new()
        .route("/v1/inputs/{hash}", delete(admin::delete_input))
        .route(
            "/v1/knowledge",
            post(knowledge::add).layer(DefaultBodyLimit::max(knowledge::MAX_BYTES)),
        )
        .route("/v1/changes", get(admin::changes))
        .route("/v1/backup", post(admin::backup))
        .route("/v1/restore", post(admin::restore))
}
