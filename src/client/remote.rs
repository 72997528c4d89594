//! A router's HTTP API.

use std::error::Error as _;
use std::net::IpAddr;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use questline_api::{ErrorCode, Info, Listing, PackView, Problem, RunView, Submission};
use questline_backend::Secret;
use questline_core::id::{BlobRef, RunId};
use questline_core::port::{EventFilter, RunFilter, WorkerCard};
use questline_knowledge::{Added, Found, Source};
use reqwest::header::CONTENT_LENGTH;
use reqwest::{Body, Method, RequestBuilder, Response, Url};
use serde::de::DeserializeOwned;
use tokio::sync::Mutex;
use tokio_util::io::ReaderStream;

use super::api::Api;
use crate::files::LocalFile;
use crate::{Error, Settings};

const ANSWER_TIMEOUT: Duration = Duration::from_secs(20);
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(1800);
const SLOWEST_UPLOAD_BYTES_A_SECOND: u64 = 50_000;
const UPLOAD_BUFFER: usize = 256 * 1024;

pub(crate) struct Remote {
    server: Server,
    info: Info,
    /// A file's hash picks its lock, so few uploads run at once and no file is sent twice.
    upload_locks: [Mutex<()>; 4],
}

struct Server {
    http: reqwest::Client,
    base: Url,
    shown: Secret,
    token: Option<Secret>,
}

impl Remote {
    /// Fails at once when nothing answers. Only a server that has answered is waited for.
    pub(crate) async fn connect(settings: &Settings) -> Result<Self, Error> {
        let server = Server::of(settings)?;
        let info = server.json(server.request(Method::GET, &["info"]), Duration::ZERO).await?;
        Ok(Self { server, info, upload_locks: Default::default() })
    }

    pub(crate) async fn ready(&self) -> Result<(), Problem> {
        let url = self.server.url(&["readyz"]);
        self.server.send(self.server.http.get(url).timeout(ANSWER_TIMEOUT)).await.map(drop)
    }

    pub(crate) async fn workers(&self) -> Result<Vec<WorkerCard>, Problem> {
        self.server.json(self.server.request(Method::GET, &["workers"]), Duration::ZERO).await
    }

    pub(crate) async fn knowledge(&self) -> Result<Listing, Problem> {
        self.server.json(self.server.request(Method::GET, &["knowledge"]), ANSWER_TIMEOUT).await
    }

    pub(crate) async fn search_knowledge(
        &self,
        keywords: &str,
        pack: Option<&str>,
        limit: usize,
    ) -> Result<Found, Problem> {
        let request =
            self.server.request(Method::GET, &["knowledge", "search"]).query(&[("limit", limit)]);
        self.server
            .json(request.query(&[("keywords", Some(keywords)), ("pack", pack)]), Duration::ZERO)
            .await
    }

    pub(crate) async fn add_knowledge(&self, entries: &[Source]) -> Result<Added, Problem> {
        let request = self.server.request(Method::POST, &["knowledge"]).json(entries);
        self.server.json(request, ANSWER_TIMEOUT).await
    }

    pub(crate) async fn retry(&self, id: &RunId) -> Result<RunView, Problem> {
        let request = self.server.request(Method::POST, &["runs", id.as_str(), "retry"]);
        self.server.json(request, Duration::ZERO).await
    }

    /// The response's body is one event a line, for as long as the router lives.
    pub(crate) async fn follow(&self, filter: &EventFilter) -> Result<Response, Problem> {
        let request =
            self.server.request(Method::GET, &["events"]).query(&[("replay", filter.replay)]);
        self.server
            .send(
                request.query(&[
                    ("run", filter.run.as_ref().map(RunId::as_str)),
                    ("kind", filter.kind),
                ]),
            )
            .await
    }

    async fn upload(&self, file: &LocalFile) -> Result<(), Problem> {
        let invalid = |problem: &dyn std::fmt::Display| {
            Problem::invalid(format!("{}: {problem}", file.path.display()))
        };
        if file.blob.size > self.info.max_upload_bytes {
            return Err(invalid(&format!(
                "the router takes files of {} bytes at most",
                self.info.max_upload_bytes
            )));
        }
        // A router refuses an upload only once it has read all of it.
        if file.blob.size > UPLOAD_BUFFER as u64
            && let Err(problem @ Problem { code: ErrorCode::StorageFull, .. }) = self.ready().await
        {
            return Err(problem);
        }
        let content =
            tokio::fs::File::open(file.bytes_path()).await.map_err(|error| invalid(&error))?;
        let changed = || invalid(&"it changed while it was being read");
        if content.metadata().await.map_err(|error| invalid(&error))?.len() != file.blob.size {
            return Err(changed());
        }
        let request =
            self.server.request(Method::POST, &["inputs"]).header(CONTENT_LENGTH, file.blob.size);
        let request =
            request.body(Body::wrap_stream(ReaderStream::with_capacity(content, UPLOAD_BUFFER)));
        let allowance = Duration::from_secs(file.blob.size / SLOWEST_UPLOAD_BYTES_A_SECOND);
        let stored: BlobRef = self.server.json(request, allowance).await?;
        if stored == file.blob { Ok(()) } else { Err(changed()) }
    }
}

#[async_trait]
impl Api for Remote {
    fn info(&self) -> Info {
        self.info.clone()
    }

    async fn packs(&self) -> Result<Vec<PackView>, Problem> {
        self.server.json(self.server.request(Method::GET, &["packs"]), Duration::ZERO).await
    }

    async fn provide(&self, file: &LocalFile) -> Result<(), Problem> {
        let hash = file.blob.hash.as_str();
        let hash_sum: usize = hash.bytes().map(usize::from).sum();
        let _lock = self.upload_locks[hash_sum % self.upload_locks.len()].lock().await;
        let request = self.server.request(Method::GET, &["inputs", hash]);
        match self.server.json::<BlobRef>(request, Duration::ZERO).await {
            Err(problem) if problem.code == ErrorCode::NotFound => self.upload(file).await,
            held => held.map(drop),
        }
    }

    async fn submit(&self, submission: &Submission, wait: Duration) -> Result<RunView, Problem> {
        let mut request =
            self.server.request(Method::POST, &["runs"]).query(&[("wait", wait.as_secs_f64())]);
        if let Some(key) = &submission.idempotency_key {
            request = request.header("idempotency-key", key);
        }
        if let Some(traceparent) = &submission.traceparent {
            request = request.header("traceparent", traceparent.as_str());
        }
        self.server.json(request.json(&submission.request), wait).await
    }

    async fn view(&self, id: &RunId, wait: Duration) -> Result<RunView, Problem> {
        let request = self.server.request(Method::GET, &["runs", id.as_str()]);
        self.server.json(request.query(&[("wait", wait.as_secs_f64())]), wait).await
    }

    async fn file(&self, id: &RunId, name: &str) -> Result<Bytes, Problem> {
        let request = self.server.request(Method::GET, &["runs", id.as_str(), "files", name]);
        self.server.bytes(request.timeout(DOWNLOAD_TIMEOUT)).await
    }

    async fn list(
        &self,
        filter: RunFilter,
        after: Option<&RunId>,
    ) -> Result<Vec<RunView>, Problem> {
        let request = self.server.request(Method::GET, &["runs"]).query(&[("limit", filter.limit)]);
        let request =
            request.query(&[("dead", filter.dead_only)]).query(&[("before", filter.before)]);
        let request = request.query(&[("after", after.map(RunId::as_str))]);
        self.server.json(request, Duration::ZERO).await
    }

    async fn cancel(&self, id: &RunId) -> Result<RunView, Problem> {
        let request = self.server.request(Method::POST, &["runs", id.as_str(), "cancel"]);
        self.server.json(request, Duration::ZERO).await
    }
}

impl Server {
    fn of(settings: &Settings) -> Result<Self, Error> {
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
        Ok(Self { http, base, shown, token: settings.token.clone() })
    }

    fn url(&self, path: &[&str]) -> Url {
        let mut url = self.base.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(path);
        }
        url
    }

    fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        let request = self.http.request(method, self.url(&[&["v1"], path].concat()));
        match self.token.as_ref().and_then(|tokens| tokens.expose().split(',').next()) {
            Some(token) => request.bearer_auth(token.trim()),
            None => request,
        }
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response, Problem> {
        let response = request.send().await.map_err(|error| self.unreachable(error))?;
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

    async fn bytes(&self, request: RequestBuilder) -> Result<Bytes, Problem> {
        self.send(request).await?.bytes().await.map_err(|error| self.unreachable(error))
    }

    async fn json<T: DeserializeOwned>(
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
