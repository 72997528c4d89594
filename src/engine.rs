//! The library's entry point: from a job to its answer.

use std::sync::Arc;

use questline_api::Submission;
use questline_core::plan::Planner;
use questline_core::request::{InputFile, RunRequest};
use questline_router::KeywordPlanner;
use tracing::Instrument;

use crate::assembly::Assembly;
use crate::client::{Api, InProcess, Observer, Remote, RunError, RunTracker};
use crate::local_file::{LocalFile, LocalFiles};
use crate::{Answer, Builder, Error, Job, Settings};

const SEMANTIC: &str = "semantic";

/// Runs jobs, in this process or on a cluster. Dropping it stops what it started.
pub struct Questline {
    pub(crate) assembly: Assembly,
    pub(crate) api: Box<dyn Api>,
    /// An in-process run's files stay readable after it has answered.
    pub(crate) keeps_runs: bool,
}

/// A job whose files are hashed.
pub(crate) struct Prepared {
    pub(crate) request: RunRequest,
    pub(crate) files: Vec<Arc<LocalFile>>,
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
        let job = self.prepare(job, &LocalFiles::default()).await?;
        Ok(self.run_prepared(job, None, None).await?)
    }

    pub(crate) async fn on(assembly: Assembly) -> Result<Self, Error> {
        let api: Box<dyn Api> = match assembly.settings.server {
            Some(_) => Box::new(Remote::connect(&assembly.settings).await?),
            None => Box::new(InProcess::start(&assembly).await?),
        };
        Ok(Self { assembly, api, keeps_runs: false })
    }

    pub(crate) async fn prepare(&self, job: Job, opened: &LocalFiles) -> Result<Prepared, Error> {
        let Job { query, title, pack, language, files: given, map, inputs, settings, semantic } =
            job;
        let language = language.or(self.assembly.settings.language);
        let mut request = RunRequest {
            query,
            title,
            pack,
            language,
            map,
            inputs,
            settings,
            ..RunRequest::default()
        };
        let mut files = Vec::new();
        for file in given {
            let local = opened.open(&file).await?;
            request.files.push(InputFile {
                role: file.role,
                name: local.name.clone(),
                blob: local.blob.clone(),
            });
            files.push(local);
        }
        self.add_own_settings(&mut request, semantic);
        Ok(Prepared { request, files })
    }

    /// The client's pack settings travel with the request, so that a cluster gives the figures that this process would.
    fn add_own_settings(&self, request: &mut RunRequest, semantic: bool) {
        let configured = &self.assembly.settings.packs;
        let packs = self.assembly.registry.packs();
        if configured.is_empty() && !semantic {
            return;
        }
        let Ok(decision) = KeywordPlanner.plan(request, packs) else { return };
        let schema = packs
            .iter()
            .find(|pack| pack.name == decision.pack)
            .and_then(|pack| pack.settings_schema.as_ref());
        if semantic
            && schema.is_some_and(|schema| schema.json()["properties"].get(SEMANTIC).is_some())
        {
            request.settings.insert(SEMANTIC.to_owned(), true.into());
        } else if semantic {
            tracing::warn!(
                pack = decision.pack,
                "this pack uses no models, so --semantic changes nothing"
            );
        }
        for (key, value) in configured.get(&decision.pack).into_iter().flatten() {
            request.settings.entry(key.clone()).or_insert_with(|| value.clone());
        }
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
        let outage_limit = self.assembly.settings.patience_seconds.duration();
        let tracker = RunTracker { api: &*self.api, files: &job.files, outage_limit, observer };
        let answer = tracker.run(submission).instrument(span).await?;
        if !self.keeps_runs {
            self.api.release(&answer.run.run_id);
        }
        Ok(answer)
    }
}
