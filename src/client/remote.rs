//! A router's HTTP API.

use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use questline_api::{
    BatchRecord, ErrorCode, Info, Listing, PackView, Problem, RunView, Submission,
};
use questline_core::id::{BlobRef, RunId};
use questline_core::port::{EventFilter, RunFilter, WorkerCard};
use questline_core::request::RunRequest;
use questline_knowledge::{Added, Found, Source};
use reqwest::header::CONTENT_LENGTH;
use reqwest::{Body, Method, Response};
use tokio::sync::Mutex;
use tokio_util::io::ReaderStream;

use super::api::Api;
use super::server::{ANSWER_TIMEOUT, Server};
use crate::files::LocalFile;
use crate::{Error, Settings};

const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(1800);
const SLOWEST_UPLOAD_BYTES_A_SECOND: u64 = 50_000;
const UPLOAD_BUFFER: usize = 256 * 1024;

pub(crate) struct Remote {
    server: Server,
    info: Info,
    /// A file's hash picks its lock, so few uploads run at once and no file is sent twice.
    upload_locks: [Mutex<()>; 4],
}

impl Remote {
    /// Fails at once when nothing answers. Only a server that has answered is waited for.
    pub(crate) async fn connect(settings: &Settings) -> Result<Self, Error> {
        let server = Server::of(settings)?;
        let info = server.json(server.request(Method::GET, &["info"]), Duration::ZERO).await?;
        Ok(Self { server, info, upload_locks: Default::default() })
    }

    pub(crate) async fn ready(&self) -> Result<(), Problem> {
        self.server.send(self.server.probe("readyz")).await.map(drop)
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

    /// Deletes a run or an upload.
    pub(crate) async fn delete(&self, kind: &str, id: &str) -> Result<(), Problem> {
        let request = self.server.request(Method::DELETE, &[kind, id]);
        self.server.bytes(request.timeout(DOWNLOAD_TIMEOUT)).await.map(drop)
    }

    pub(crate) async fn request_of(&self, id: &RunId) -> Result<RunRequest, Problem> {
        self.server
            .json(
                self.server.request(Method::GET, &["runs", id.as_str(), "request"]),
                Duration::ZERO,
            )
            .await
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

    async fn note_batch(&self, name: &str, record: &BatchRecord) -> Result<(), Problem> {
        let request = self.server.request(Method::PUT, &["batches", name]).json(record);
        self.server.bytes(request.timeout(ANSWER_TIMEOUT)).await.map(drop)
    }

    async fn cancel(&self, id: &RunId) -> Result<RunView, Problem> {
        let request = self.server.request(Method::POST, &["runs", id.as_str(), "cancel"]);
        self.server.json(request, Duration::ZERO).await
    }
}
