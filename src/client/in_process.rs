//! The same router and worker as on a cluster, on in-process ports.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use futures::TryStreamExt;
use questline_api::{Info, PackView, Problem, RunView, Submission};
use questline_backend::Local;
use questline_core::id::RunId;
use questline_core::port::RunFilter;
use questline_router::Router;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::api::Api;
use crate::Error;
use crate::assembly::Assembly;
use crate::files::LocalFile;

pub(crate) struct InProcess {
    local: Local,
    router: Arc<Router>,
    _stop_on_drop: DropGuard,
}

impl InProcess {
    pub(crate) async fn start(assembly: &Assembly) -> Result<Self, Error> {
        let local = Local::new(&assembly.settings.data_folder(), &assembly.settings.retention);
        let router = assembly.router(local.ports()).await?;
        let stop = CancellationToken::new();
        tokio::spawn(assembly.worker(local.ports(), Vec::new())?.run(stop.clone()));
        let running = router.clone();
        let router_stop = stop.clone();
        tokio::spawn(async move { running.run(router_stop).await });
        Ok(Self { local, router, _stop_on_drop: stop.drop_guard() })
    }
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
        Ok(self.router.run_view(id, wait).await?)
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

    fn release(&self, id: &RunId) {
        self.local.discard_outputs(id);
    }
}
