//! Accepting a run.

use std::sync::atomic::Ordering;

use questline_api::{RunView, Submission};
use questline_core::id::{RunId, Traceparent};
use questline_core::message::encode;

use questline_core::plan::{Decision, PlanError, Planner, RunSpec};
use questline_core::port::{Admission, Creation};
use questline_core::request::RunRequest;
use questline_core::state::{Run, RunState};
use questline_core::{FORMAT, inspection, now, trace};
use tracing::Instrument;

use crate::RouterError::{self, Invalid};
use crate::machine::{self, Input};
use crate::publish::{Publication, Receipt};
use crate::{KeywordPlanner, Router};

const MAX_QUERY_CHARS: usize = 20_000;
const MAX_NAME_CHARS: usize = 1_000;
const MAX_ENTRIES: usize = 1_000;

impl Router {
    /// Plans a run, stores it and dispatches its first steps.
    pub async fn submit(&self, submission: Submission) -> Result<RunView, RouterError> {
        let span = questline_core::span!(
            "accept run",
            otel.kind = "server",
            questline.run_id = tracing::field::Empty
        );
        let span = match &submission.traceparent {
            Some(parent) => trace::under(parent, span),
            None => span,
        };
        let traceparent = trace::traceparent(&span).or(submission.traceparent.clone());
        let run =
            self.accept(Submission { traceparent, ..submission }).instrument(span.clone()).await?;
        span.record("questline.run_id", run.run_id.as_str());
        Ok(run)
    }

    async fn accept(&self, submission: Submission) -> Result<RunView, RouterError> {
        let Submission { request, idempotency_key, traceparent } = submission;
        let key = idempotency_key.unwrap_or_else(|| rand::random::<u128>().to_string());
        let id = RunId::for_key(&key, request.batch.as_deref());
        let spec = self.specify(request, traceparent).await?;
        self.check_inputs(&spec.request).await?;

        let created_at = spec.created_at;
        let has_room = self.has_room().await?;
        let admission =
            Admission { created_at, has_room, batch_window: self.settings.batch_window };
        let mut run = Run { id: id.clone(), spec, state: RunState::default() };
        let actions = machine::apply(&mut run, vec![Input::Start], created_at, self.rules());
        let _lock = self.run_locks.lock(&id).await;
        let change = self.change(&run, &actions, created_at);
        match self.ports.runs.create(&id, &encode(&run.spec), &change, admission).await? {
            Creation::Created => {
                self.active.fetch_add(1, Ordering::Relaxed);
                self.metrics.observe(&run, &actions.events);
                let first = Publication::of_commit(1, actions.events, Receipt::default());
                if let Err(error) = self.publish(&run, first).await {
                    tracing::warn!(run_id = %id, %error, "a run is stored but not yet published; the sweeper will do it");
                }
                Ok(RunView::of(&run))
            }
            Creation::Exists => match self.load(&id).await?.run {
                stored if stored.spec.request == run.spec.request => Ok(RunView::of(&stored)),
                _ => Err(RouterError::Conflict(
                    "that idempotency key was used for another request".to_owned(),
                )),
            },
            Creation::Full => Err(RouterError::Full),
        }
    }

    async fn plan(&self, request: &RunRequest) -> Result<Decision, PlanError> {
        // An inspection has no question for a language model to read.
        if inspection::is_asked(request) {
            return KeywordPlanner.plan(request, &self.packs);
        }
        if !self.planner.blocks() {
            return self.planner.plan(request, &self.packs);
        }
        let planner = self.planner.clone();
        let request = request.clone();
        let packs = self.packs.clone();
        let planned = tokio::task::spawn_blocking(move || planner.plan(&request, &packs)).await;
        planned.map_err(|error| PlanError(error.to_string()))?
    }

    async fn specify(
        &self,
        request: RunRequest,
        traceparent: Option<Traceparent>,
    ) -> Result<RunSpec, RouterError> {
        check_sizes(&request)?;
        let mut decision = self.plan(&request).await.map_err(|error| Invalid(error.0))?;
        let pack = self.packs.iter().find(|pack| pack.name == decision.pack);
        let pack = pack.ok_or_else(|| {
            Invalid(format!("the planner chose an unknown pack, {}", decision.pack))
        })?;
        let view = self.pack_views.iter().find(|view| view.name == pack.name);
        if let Some(view) = view {
            let checked = view.intake.check(&request.files);
            checked.map_err(|problem| Invalid(format!("pack {}: {problem}", pack.name)))?;
        }
        let mut steps = pack.graph().map_err(Invalid)?;
        if inspection::is_asked(&request) {
            steps = inspection::graph(steps);
            if steps.is_empty() || !view.is_some_and(|view| view.intake.inspects) {
                return Err(Invalid(format!("the pack {} cannot inspect files", pack.name)));
            }
            decision.pipeline = steps.iter().map(|step| step.skill.clone()).collect();
        }
        let mut settings = self.pinned.pack_settings.get(pack.name).cloned().unwrap_or_default();
        settings.extend(request.settings.clone());
        pack.check_settings(&settings).map_err(|error| Invalid(error.to_string()))?;
        Ok(RunSpec {
            format: FORMAT,
            created_at: now(),
            traceparent: traceparent
                .unwrap_or_else(|| Traceparent::new(rand::random(), rand::random())),
            steps,
            request,
            decision,
            settings,
            budget: self.pinned.budget,
            knowledge_version: self.knowledge_base.latest_version().await?,
        })
    }

    async fn check_inputs(&self, request: &RunRequest) -> Result<(), RouterError> {
        for file in &request.files {
            match self.ports.inputs.fresh_size(&file.blob.hash).await? {
                Some(size) if size == file.blob.size => {}
                Some(size) => {
                    return Err(Invalid(format!(
                        "{} has {size} bytes, not {}",
                        file.name, file.blob.size
                    )));
                }
                None => return Err(RouterError::MissingInput(file.blob.hash.clone())),
            }
        }
        Ok(())
    }

    /// The running count misses what other routers ended, so the store is asked before anyone is refused.
    async fn has_room(&self) -> Result<bool, RouterError> {
        let limit = self.settings.max_active_runs;
        Ok(self.unfinished_runs() < limit || self.count_active().await? < limit)
    }
}

fn check_sizes(request: &RunRequest) -> Result<(), RouterError> {
    if request.query.trim().is_empty() {
        return Err(Invalid("the question is empty".to_owned()));
    }
    let chars = |text: &str| text.chars().count();
    let longest_file_name = request.files.iter().map(|file| chars(&file.name)).max();
    let sizes = [
        ("characters in the question", chars(&request.query), MAX_QUERY_CHARS),
        ("characters in the title", request.title.as_deref().map_or(0, chars), MAX_NAME_CHARS),
        ("characters in the batch name", request.batch.as_deref().map_or(0, chars), MAX_NAME_CHARS),
        ("characters in a file name", longest_file_name.unwrap_or(0), MAX_NAME_CHARS),
        ("files", request.files.len(), MAX_ENTRIES),
        ("map entries", request.map.len(), MAX_ENTRIES),
        ("inputs", request.inputs.len(), MAX_ENTRIES),
    ];
    for (what, size, limit) in sizes {
        if size > limit {
            return Err(Invalid(format!("there are {size} {what}; the limit is {limit}")));
        }
    }
    Ok(())
}
