//! `questline serve`: the router, a worker and the console in one process.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::HOST;
use axum::http::uri::Authority;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use clap::Args;
use questline_backend::Local;

use super::exit::Exit;
use super::output;
use super::services::{self, Listen};
use crate::Error;
use crate::assembly::Assembly;

#[derive(Args)]
#[command(
    after_help = "Runs are kept in the data folder, for good unless retention.runs_seconds is changed."
)]
pub(super) struct Serve {
    #[command(flatten)]
    listen: Listen,
}

impl Serve {
    pub(super) async fn execute(self, mut assembly: Assembly) -> Result<Exit, Error> {
        assembly.settings.keep_runs_for_good();
        let (listener, access) = self.listen.bind(&mut assembly.settings).await?;
        let settings = &assembly.settings;
        let address = listener.local_addr().map_err(Error::failed)?;
        let ports = Local::keeping_runs(&settings.data_folder(), &settings.retention)?.ports();
        let router = assembly.router(ports.clone()).await?;
        let worker = assembly.worker(ports, Vec::new())?;
        let stop = services::stop_token()?;
        let api = assembly.api(router, access);
        let mut routes = api.routes();
        if api.access.is_open() && address.ip().is_loopback() {
            routes = routes.layer(middleware::from_fn(only_by_address));
        }
        output::note(format_args!("The console is at http://{address}/"));
        let work = async {
            let _all_stop_with_it = stop.clone().drop_guard();
            worker.run(stop.clone()).await
        };
        let (_, (), worked) = tokio::join!(
            api.run(stop.clone()),
            services::serve(listener, routes, stop.clone()),
            work
        );
        worked.map(|()| Exit::Ok).map_err(Error::failed)
    }
}

/// Another site could point its own name at this machine, and then read the runs.
async fn only_by_address(request: Request, next: Next) -> Response {
    let named =
        request.headers().get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    match named.as_ref().map(|named| named.host().trim_matches(['[', ']'])) {
        Some(host) if host != "localhost" && host.parse::<IpAddr>().is_err() => (
            StatusCode::FORBIDDEN,
            "Use localhost, or set QUESTLINE_TOKEN to serve under another name.\n",
        )
            .into_response(),
        _ => next.run(request).await,
    }
}
