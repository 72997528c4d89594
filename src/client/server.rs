//! Sends requests to a router, and reads its answers and refusals.

use std::error::Error as _;
use std::net::IpAddr;
use std::time::Duration;

use bytes::Bytes;
use questline_api::Problem;
use questline_backend::Secret;
use reqwest::{Body, Method, RequestBuilder, Response, Url};
use serde::de::DeserializeOwned;
use tower_service::Service as _;

use crate::{Error, Settings};

pub(super) const ANSWER_TIMEOUT: Duration = Duration::from_secs(20);

pub(crate) struct Server {
    http: reqwest::Client,
    base: Url,
    shown: Secret,
    token: Option<Secret>,
    /// Set for a router in this process.
    routes: Option<axum::Router>,
}

impl Server {
    pub(crate) fn of(settings: &Settings) -> Result<Self, Error> {
        let address = settings.server.as_ref().ok_or_else(|| {
            Error::invalid("name a router with --server URL, or QUESTLINE_SERVER")
        })?;
        let address = match address.expose().trim() {
            bare if !bare.contains("://") => format!("http://{bare}"),
            whole => whole.to_owned(),
        };
        let base = Url::parse(&address).ok();
        let shown = Secret::from(address);
        let base = base.filter(|base| matches!(base.scheme(), "http" | "https"));
        let base = base.ok_or_else(|| {
            Error::Invalid(format!("the server {shown} is not an http or https URL"))
        })?;

        questline_backend::use_ring();
        let mut http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
        if base.scheme() == "http" {
            // Loading the system's roots is slow, and fails where there are none.
            http = http.tls_certs_only([]);
        }
        let host = base.host_str().unwrap_or_default().trim_matches(['[', ']']);
        if host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback()) {
            http = http.no_proxy();
        }
        let http = http.connect_timeout(ANSWER_TIMEOUT).build().map_err(Error::failed)?;
        Ok(Self { http, base, shown, token: settings.token.clone(), routes: None })
    }

    /// Its requests go straight to these routes, and never to a socket.
    pub(crate) fn in_process(routes: axum::Router) -> Result<Self, Error> {
        let settings =
            Settings { server: Some("localhost".to_owned().into()), ..Settings::default() };
        Ok(Self { routes: Some(routes), ..Self::of(&settings)? })
    }

    pub(crate) fn is_in_process(&self) -> bool {
        self.routes.is_some()
    }

    /// Tells it from other servers.
    pub(crate) fn address(&self) -> &str {
        self.base.as_str()
    }

    /// A request to one of the routes that need no token.
    pub(super) fn probe(&self, path: &str) -> RequestBuilder {
        self.http.get(self.url(&[path])).timeout(ANSWER_TIMEOUT)
    }

    fn url(&self, path: &[&str]) -> Url {
        let mut url = self.base.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(path);
        }
        url
    }

    pub(crate) fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        let request = self.http.request(method, self.url(&[&["v1"], path].concat()));
        match self.token.as_ref().and_then(|tokens| tokens.expose().split(',').next()) {
            Some(token) => request.bearer_auth(token.trim()),
            None => request,
        }
    }

    pub(crate) async fn send(&self, request: RequestBuilder) -> Result<Response, Problem> {
        let response = match &self.routes {
            Some(routes) => call_in_process(routes.clone(), request).await,
            None => request.send().await,
        };
        let response = response.map_err(|error| self.unreachable(error))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let not_a_router = |_| {
            Problem::unavailable(format!(
                "{} answered {status}, and not as a Questline router does",
                self.shown
            ))
        };
        Err(response.json().await.unwrap_or_else(not_a_router))
    }

    pub(crate) async fn bytes(&self, request: RequestBuilder) -> Result<Bytes, Problem> {
        self.send(request).await?.bytes().await.map_err(|error| self.unreachable(error))
    }

    pub(crate) async fn json<T: DeserializeOwned>(
        &self,
        request: RequestBuilder,
        wait: Duration,
    ) -> Result<T, Problem> {
        let body = self.bytes(request.timeout(ANSWER_TIMEOUT + wait)).await?;
        serde_json::from_slice(&body).map_err(|error| {
            Problem::unavailable(format!(
                "{} did not answer as a Questline router does: {error}",
                self.shown
            ))
        })
    }

    fn unreachable(&self, error: reqwest::Error) -> Problem {
        let error = error.without_url();
        let cause = std::iter::successors(error.source(), |cause| (*cause).source())
            .last()
            .unwrap_or(&error);
        Problem::unavailable(format!("cannot reach the router at {}: {cause}", self.shown))
    }
}

async fn call_in_process(
    mut routes: axum::Router,
    request: RequestBuilder,
) -> reqwest::Result<Response> {
    let mut request = axum::http::Request::<Body>::try_from(request.build()?)?;
    if let Some(path) = request.uri().path_and_query().cloned() {
        *request.uri_mut() = path.into();
    }
    let Ok(response) = routes.call(request).await;
    Ok(response.map(|body| Body::wrap_stream(body.into_data_stream())).into())
}
