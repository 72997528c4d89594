//! A run as clients submit it and see it.

use std::fmt;

use questline_core::Timestamp;
use questline_core::degradation::Degradation;
use questline_core::id::{ContentHash, RunId, Traceparent};
use questline_core::manifest::OnFailure;
use questline_core::outcome::Failure;
use questline_core::plan::Decision;
use questline_core::port::Progress;
use questline_core::request::RunRequest;
use questline_core::state::{Ending, Run, StepState, StepStatus};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A request for a run, with the headers that go with it.
#[derive(Debug, Clone, Default)]
pub struct Submission {
    /// The question, its files and its options.
    pub request: RunRequest,
    /// Submitting the same request with the same key again gives the same run.
    pub idempotency_key: Option<String>,
    /// The client's trace, which the run's spans join.
    pub traceparent: Option<Traceparent>,
}

/// Where a run stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RunStatus {
    /// Some of its steps have yet to end.
    Running,
    /// Upload `missing_inputs` again, and it goes on.
    NeedsInput,
    /// It has a report.
    Finished,
    /// It ended with no report, and `error` says why.
    Failed,
    /// It was cancelled before it had a report.
    Cancelled,
}

/// Where a step stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum StepPhase {
    /// The steps that it needs have not all ended.
    Waiting,
    /// It is ready, and no worker has taken it yet.
    Queued,
    /// A worker has it.
    Running,
    /// An attempt failed, and the next one starts after a pause.
    BackingOff,
    /// One of its files was lost, and must be uploaded again.
    NeedsInput,
    /// It has an output.
    Succeeded,
    /// It failed, and will not be tried again.
    Failed,
    /// The run ended first.
    Skipped,
}

/// A run at one moment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RunView {
    /// The id by which the run and its files are asked for.
    pub run_id: RunId,
    /// Where it stands.
    pub status: RunStatus,
    /// It has a report, and every step that the verdict needs succeeded.
    pub ok: bool,
    /// The report's verdict, once there is one.
    pub verdict: Option<String>,
    /// Why it failed, or why its report has no verdict that stands.
    pub error: Option<Failure>,
    /// The game that the request named.
    pub title: Option<String>,
    /// The question.
    pub query: String,
    /// The batch that it belongs to.
    pub batch: Option<String>,
    /// The pack, intent and language that the planner chose.
    pub decision: Decision,
    /// What the run has had to do without so far.
    pub degradation: Degradation,
    /// Its steps, in the plan's order.
    pub steps: Vec<StepView>,
    /// The names of the files that can be downloaded.
    pub files: Vec<String>,
    /// The uploads that were lost, and that the run waits for.
    pub missing_inputs: Vec<ContentHash>,
    /// When it was accepted, in Unix milliseconds.
    pub created_at: Timestamp,
    /// When it ended, in Unix milliseconds.
    pub ended_at: Option<Timestamp>,
    /// The trace that holds its spans.
    pub trace_id: String,
}

/// A step at one moment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct StepView {
    /// The skill that the step runs.
    pub skill: String,
    /// Where it stands.
    pub status: StepPhase,
    /// How many attempts have failed.
    pub failed_attempts: u32,
    /// Its output came from the cache.
    pub cached: bool,
    /// Why it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
    /// How far a running step has come, when its skill says so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub progress: Option<Progress>,
}

impl RunStatus {
    /// The status of a stored run.
    pub fn of(run: &Run) -> Self {
        let needs_input = run.state.steps.iter().any(|step| missing_input(step).is_some());
        match run.state.end.as_ref().map(|end| &end.how) {
            Some(Ending::Reported) => Self::Finished,
            Some(Ending::Failed(_)) => Self::Failed,
            Some(Ending::Cancelled) => Self::Cancelled,
            None if needs_input => Self::NeedsInput,
            None => Self::Running,
        }
    }

    /// Whether the run has finished, failed or been cancelled.
    pub fn has_ended(self) -> bool {
        !matches!(self, Self::Running | Self::NeedsInput)
    }
}

impl fmt::Display for RunStatus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl RunView {
    /// The view of a stored run. Only leases tell a running step from a queued one, so both show as queued.
    pub fn of(run: &Run) -> Self {
        let Run { id, spec, state } = run;
        let end = state.end.as_ref();
        let error = match end.map(|end| &end.how) {
            Some(Ending::Failed(failure)) => Some(failure.clone()),
            Some(Ending::Reported) => withholding_failure(run),
            _ => None,
        };
        let mut steps = Vec::new();
        for (plan, step) in spec.steps.iter().zip(&state.steps) {
            steps.push(StepView::of(&plan.skill, step, end.is_some()));
        }
        let summaries = state.steps.iter().filter_map(StepState::summary);
        Self {
            run_id: id.clone(),
            status: RunStatus::of(run),
            ok: run.is_ok(),
            verdict: run.verdict().map(str::to_owned),
            error,
            title: spec.request.title.clone(),
            query: spec.request.query.clone(),
            batch: spec.request.batch.clone(),
            decision: spec.decision.clone(),
            degradation: run.degradation(),
            steps,
            files: summaries.flat_map(|summary| summary.files.clone()).collect(),
            missing_inputs: state.steps.iter().filter_map(missing_input).collect(),
            created_at: spec.created_at,
            ended_at: end.map(|end| end.at),
            trace_id: spec.traceparent.trace_id().to_owned(),
        }
    }
}

impl StepView {
    fn of(skill: &str, step: &StepState, run_has_ended: bool) -> Self {
        let status = match step.status {
            StepStatus::Waiting if run_has_ended => StepPhase::Skipped,
            StepStatus::Waiting => StepPhase::Waiting,
            StepStatus::Dispatched { .. } => StepPhase::Queued,
            StepStatus::BackingOff { .. } => StepPhase::BackingOff,
            StepStatus::NeedsInput { .. } => StepPhase::NeedsInput,
            StepStatus::Succeeded(_) => StepPhase::Succeeded,
            StepStatus::Failed(_) => StepPhase::Failed,
        };
        Self {
            skill: skill.to_owned(),
            status,
            failed_attempts: step.failures,
            cached: step.summary().is_some_and(|summary| summary.cached),
            error: step.failure().cloned(),
            progress: None,
        }
    }
}

/// The first failure of a step that the verdict needs.
fn withholding_failure(run: &Run) -> Option<Failure> {
    let steps = run.spec.steps.iter().zip(&run.state.steps);
    steps.filter(|(plan, _)| plan.on_failure != OnFailure::Degrade).find_map(|(plan, step)| {
        let failure = step.failure()?;
        Some(Failure::new(failure.cause, format!("step {} failed: {failure}", plan.skill)))
    })
}

fn missing_input(step: &StepState) -> Option<ContentHash> {
    match &step.status {
        StepStatus::NeedsInput { blob, .. } => Some(blob.hash.clone()),
        _ => None,
    }
}
