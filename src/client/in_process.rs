//! The same router and worker as on a cluster, on in-process ports.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use futures::{FutureExt, TryStreamExt};
use questline_api::{Info, PackView, Problem, RunView, Submission};
use questline_backend::Local;
use questline_core::id::RunId;
use questline_core::port::RunFilter;
use questline_router::{Router, RouterParts};
use questline_worker::{Worker, WorkerParts};
use tokio::task::JoinError;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::api::Api;
use crate::Error;
use crate::assembly::Assembly;
use crate::files::LocalFile;

/// Each stop leaves the threads of hung steps behind, so a worker cannot be replaced for ever.
const MOST_RESTARTS: usize = 8;
const WATCH_PAUSE: Duration = Duration::from_millis(100);

pub(crate) struct InProcess {
    local: Local,
    router: Arc<Router>,
    /// Why the router or the worker stopped for good.
    stopped: Arc<OnceLock<String>>,
    _stop_on_drop: DropGuard,
}

impl InProcess {
    pub(crate) async fn start(assembly: &Assembly) -> Result<Self, Error> {
        let local = Local::new(&assembly.settings.data_folder(), &assembly.settings.retention);
        let parts = RouterParts { keeps_runs: false, ..assembly.router_parts(local.ports()) };
        let router = Router::start(parts).await?;
        let stop = CancellationToken::new();
        let parts = assembly.worker_parts(local.ports(), Vec::new());
        let mut working = tokio::spawn(keep_working(parts, stop.clone()));
        let running = router.clone();
        let router_stop = stop.clone();
        let mut routing = tokio::spawn(async move { running.run(router_stop).await });
        let stopped = Arc::new(OnceLock::new());
        let cause = stopped.clone();
        tokio::spawn(async move {
            let why = tokio::select! {
                Ok(Err(why)) | Err(why) = (&mut working).map(as_text) => format!("the worker stopped: {why}"),
                Err(panic) = &mut routing => format!("the router stopped: {panic}"),
                else => return,
            };
            cause.get_or_init(|| why);
        });
        Ok(Self { local, router, stopped, _stop_on_drop: stop.drop_guard() })
    }

    pub(crate) fn router(&self) -> Arc<Router> {
        self.router.clone()
    }

    /// Resolves when no run can go on.
    async fn halted(&self) -> Problem {
        loop {
            if let Some(why) = self.stopped.get() {
                return Problem::unavailable(why);
            }
            if let Some(refusal) = self.local.refused_write() {
                return refusal.into();
            }
            tokio::time::sleep(WATCH_PAUSE).await;
        }
    }
}

fn as_text<T>(joined: Result<T, JoinError>) -> Result<T, String> {
    joined.map_err(|panic| panic.to_string())
}

/// Replaces a worker that stops by itself, as a cluster's orchestrator would.
async fn keep_working(parts: WorkerParts, stop: CancellationToken) -> Result<(), String> {
    for _ in 0..=MOST_RESTARTS {
        let worker = Worker::new(parts.clone()).map_err(|error| error.to_string())?;
        if worker.run(stop.clone()).await.is_ok() {
            return Ok(());
        }
        tracing::warn!("the worker stopped, because too many steps ignored cancellation");
    }
    Err(format!("steps still ignored cancellation after {MOST_RESTARTS} restarts"))
}

#[async_trait]
impl Api for InProcess {
    fn info(&self) -> Info {
        self.router.info()
    }

    async fn packs(&self) -> Result<Vec<PackView>, Problem> {
        Ok(self.router.pack_views().to_vec())
    }

    async fn provide(&self, file: &LocalFile) -> Result<(), Problem> {
        self.local.link_input(file.blob.hash.clone(), file.bytes_path().to_owned());
        Ok(())
    }

    async fn submit(&self, submission: &Submission, wait: Duration) -> Result<RunView, Problem> {
        self.view(&self.router.submit(submission.clone()).await?.run_id, wait).await
    }

    async fn view(&self, id: &RunId, wait: Duration) -> Result<RunView, Problem> {
        tokio::select! {
            biased;
            view = self.router.run_view(id, wait) => Ok(view?),
            problem = self.halted() => Err(problem),
        }
    }

    async fn file(&self, id: &RunId, name: &str) -> Result<Bytes, Problem> {
        let (size, mut chunks) = self.router.file(id, name).await?;
        let mut content = Vec::with_capacity(size as usize);
        while let Some(chunk) = chunks.try_next().await.map_err(Problem::unavailable)? {
            content.extend_from_slice(&chunk);
        }
        Ok(content.into())
    }

    async fn list(
        &self,
        filter: RunFilter,
        after: Option<&RunId>,
    ) -> Result<Vec<RunView>, Problem> {
        Ok(self.router.list(filter, after).await?)
    }

    async fn cancel(&self, id: &RunId) -> Result<RunView, Problem> {
        Ok(self.router.cancel(id).await?)
    }

    /// Nothing here comes back by itself.
    fn patience(&self, _allowed: Duration) -> Duration {
        Duration::ZERO
    }

    fn release(&self, id: &RunId) {
        self.local.discard_outputs(id);
    }
}
