//! Accepting a run.

use std::sync::atomic::Ordering;

use questline_api::{RunView, Submission};
use questline_core::id::{RunId, Traceparent};
use questline_core::message::encode;
use questline_core::plan::{Decision, PlannedStep, Planner, RunSpec};
use questline_core::port::{Admission, Card, Change, Creation};
use questline_core::request::{RunRequest, Values};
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
        check_sizes(&request)?;
        let may_be_repeat = idempotency_key.is_some();
        let key = idempotency_key.unwrap_or_else(|| rand::random::<u128>().to_string());
        let id = RunId::for_key(&key, request.batch.as_deref());
        // An inspection has no question for a language model to read.
        let planner: &dyn Planner =
            if inspection::is_asked(&request) { &KeywordPlanner } else { &*self.planner };
        if planner.blocks() {
            return self.accept_with_paid_plan(&id, &request, traceparent).await;
        }
        let decision = planner.plan(&request, &self.packs)?;
        let spec = self.specify(&request, decision, traceparent).await?;
        let has_room = async {
            self.storage.check()?;
            self.check_inputs(&request).await?;
            self.has_room().await
        };
        match has_room.await {
            Ok(has_room) => self.store_run(&id, spec, has_room).await,
            // What stops a new run is no reason to deny one that was accepted.
            Err(refusal) if may_be_repeat => self.repeat_of(&id, &request).await?.ok_or(refusal),
            Err(refusal) => Err(refusal),
        }
    }

    pub(crate) async fn store_run(
        &self,
        id: &RunId,
        spec: RunSpec,
        has_room: bool,
    ) -> Result<RunView, RouterError> {
        let created_at = spec.created_at;
        let admission =
            Admission { created_at, has_room, batch_window: self.settings.batch_window };
        let mut run = Run { id: id.clone(), spec, state: RunState::default() };
        let actions = machine::apply(&mut run, vec![Input::Start], created_at, self.rules());
        let _lock = self.run_locks.lock(id).await;
        let card = Some(Card::of(&run));
        let change = Change { card, ..self.change(&run, &actions, created_at) };
        match self.ports.runs.create(id, &encode(&run.spec), &change, admission).await? {
            Creation::Created => {
                self.active.fetch_add(1, Ordering::Relaxed);
                self.metrics.observe(&run, &actions.events);
                let first = Publication::of_commit(1, actions.events, Receipt::default());
                if let Err(error) = self.publish(&run, first).await {
                    tracing::warn!(run_id = %id, %error, "a run is stored but not yet published; the sweeper will do it");
                }
                Ok(RunView::of(&run))
            }
            Creation::Exists => {
                let stored = self.repeat_of(id, &run.spec.request).await?;
                stored.ok_or_else(|| RouterError::NoSuchRun(id.clone()))
            }
            Creation::Full => Err(RouterError::Full),
        }
    }

    /// The run that an earlier use of the same idempotency key started, if there is one.
    pub(crate) async fn repeat_of(
        &self,
        id: &RunId,
        request: &RunRequest,
    ) -> Result<Option<RunView>, RouterError> {
        let stored = match self.load(id).await {
            Err(RouterError::NoSuchRun(_)) => return Ok(None),
            loaded => loaded?.run,
        };
        if stored.spec.request != *request {
            let problem = "that idempotency key was used for another request";
            return Err(RouterError::Conflict(problem.to_owned()));
        }
        Ok(Some(RunView::of(&stored)))
    }

    /// The steps and settings with which this pack would run the request, or why it cannot.
    pub(crate) fn fit(
        &self,
        request: &RunRequest,
        name: &str,
    ) -> Result<(Vec<PlannedStep>, Values), RouterError> {
        let pack = self.packs.iter().find(|pack| pack.name == name);
        let pack =
            pack.ok_or_else(|| Invalid(format!("the planner chose an unknown pack, {name}")))?;
        let view = self.pack_views.iter().find(|view| view.name == name);
        if let Some(view) = view {
            let checked = view.intake.check(&request.files);
            checked.map_err(|problem| Invalid(format!("pack {name}: {problem}")))?;
        }
        let mut steps = pack.graph().map_err(Invalid)?;
        if inspection::is_asked(request) {
            steps = inspection::graph(steps);
            if steps.is_empty() || !view.is_some_and(|view| view.intake.inspects) {
                return Err(Invalid(format!("the pack {name} cannot inspect files")));
            }
        }
        let mut settings = self.pinned.pack_settings.get(name).cloned().unwrap_or_default();
        settings.extend(request.settings.clone());
        pack.check_settings(&settings).map_err(|error| Invalid(error.to_string()))?;
        Ok((steps, settings))
    }

    pub(crate) async fn specify(
        &self,
        request: &RunRequest,
        mut decision: Decision,
        traceparent: Option<Traceparent>,
    ) -> Result<RunSpec, RouterError> {
        let (steps, settings) = self.fit(request, &decision.pack)?;
        if inspection::is_asked(request) {
            decision.pipeline = steps.iter().map(|step| step.skill.clone()).collect();
        }
        Ok(RunSpec {
            format: FORMAT,
            created_at: now(),
            traceparent: traceparent
                .unwrap_or_else(|| Traceparent::new(rand::random(), rand::random())),
            steps,
            request: request.clone(),
            decision,
            settings,
            budget: self.pinned.budget,
            knowledge_version: self.knowledge_base.latest_version().await?,
        })
    }

    pub(crate) async fn check_inputs(&self, request: &RunRequest) -> Result<(), RouterError> {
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
        let is_under_limit = self.unfinished_runs() < limit || self.count_active().await? < limit;
        Ok(is_under_limit && self.reserve_room().await?)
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
