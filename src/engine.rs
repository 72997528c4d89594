//! The library's entry point: from a job to its answer.

use questline_api::{ErrorCode, Submission};
use tracing::Instrument;

use crate::assembly::Assembly;
use crate::client::{Api, InProcess, Observer, Remote, RunError, RunTracker};
use crate::declarations::Declarations;
use crate::files::LocalFiles;
use crate::prepare::{Prepared, prepare};
use crate::{Answer, Builder, Error, Job, Settings};

/// Runs jobs, in this process or on a cluster. Dropping it stops what it started.
pub struct Questline {
    pub(crate) assembly: Assembly,
    pub(crate) api: Box<dyn Api>,
    /// Those of the router's packs, which on a cluster may not be this binary's.
    pub(crate) declarations: Declarations,
    /// An in-process run's files stay readable after it has answered.
    pub(crate) keeps_runs: bool,
}

impl Builder {
    /// Starts the engine with the added packs and hooks. Call it inside a Tokio runtime.
    pub async fn start(self, settings: Settings) -> Result<Questline, Error> {
        Questline::on(self.assemble(settings)?).await
    }
}

impl Questline {
    /// Starts the engine with the built-in packs. Call it inside a Tokio runtime.
    pub async fn start(settings: Settings) -> Result<Self, Error> {
        Builder::default().start(settings).await
    }

    /// A report that is not `ok` is still an answer. Any number of jobs may run at once.
    pub async fn run(&self, job: Job) -> Result<Answer, Error> {
        let job = self.prepare(job, &self.assembly.local_files()).await?;
        Ok(self.run_prepared(job, None, None).await?)
    }

    pub(crate) async fn on(assembly: Assembly) -> Result<Self, Error> {
        let api: Box<dyn Api> = match assembly.settings.server {
            Some(_) => Box::new(Remote::connect(&assembly.settings).await?),
            None => Box::new(InProcess::start(&assembly).await?),
        };
        let declarations = match api.packs().await {
            Ok(packs) => Declarations::new(packs),
            // An older router does not list its packs.
            Err(problem) if problem.code == ErrorCode::NotFound => {
                Declarations::of(&assembly.registry)
            }
            Err(problem) => return Err(problem.into()),
        };
        Ok(Self { assembly, api, declarations, keeps_runs: false })
    }

    pub(crate) async fn prepare(&self, job: Job, opened: &LocalFiles) -> Result<Prepared, Error> {
        prepare(job, opened, &self.assembly, &self.declarations).await
    }

    /// With the same `key`, a repeat joins the run that the first call started.
    pub(crate) async fn run_prepared(
        &self,
        job: Prepared,
        key: Option<String>,
        observer: Option<Observer<'_>>,
    ) -> Result<Answer, RunError> {
        let idempotency_key = Some(key.unwrap_or_else(|| rand::random::<u128>().to_string()));
        let span = questline_core::span!("run", otel.kind = "client");
        let submission = Submission {
            request: job.request,
            idempotency_key,
            traceparent: questline_core::trace::traceparent(&span),
        };
        let outage_limit = self.api.patience(self.assembly.settings.patience_seconds.duration());
        let tracker = RunTracker { api: &*self.api, files: &job.files, outage_limit, observer };
        let answer = tracker.run(submission).instrument(span).await?;
        if !self.keeps_runs {
            self.api.release(&answer.run.run_id);
        }
        Ok(answer)
    }
}
