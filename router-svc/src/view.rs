//! A run as clients see it.

use std::fmt;

use questline_core::Timestamp;
use questline_core::degradation::Degradation;
use questline_core::id::{ContentHash, RunId};
use questline_core::outcome::Failure;
use questline_core::plan::Decision;
use questline_core::port::Progress;
use questline_core::state::{Ending, Run, StepState, StepStatus};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RunStatus {
    Running,
    /// Upload `missing_inputs` again, and it goes on.
    NeedsInput,
    /// It has a report.
    Finished,
    Failed,
    Cancelled,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum StepPhase {
    Waiting,
    Queued,
    Running,
    BackingOff,
    NeedsInput,
    Succeeded,
    Failed,
    /// The run ended first.
    Skipped,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RunView {
    pub run_id: RunId,
    pub status: RunStatus,
    /// It has a report, and every step that the verdict needs succeeded.
    pub ok: bool,
    pub verdict: Option<String>,
    /// Why it failed.
    pub error: Option<Failure>,
    pub title: Option<String>,
    pub query: String,
    pub batch: Option<String>,
    pub decision: Decision,
    pub degradation: Degradation,
    pub steps: Vec<StepView>,
    pub files: Vec<String>,
    pub missing_inputs: Vec<ContentHash>,
    pub created_at: Timestamp,
    pub ended_at: Option<Timestamp>,
    pub trace_id: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct StepView {
    pub skill: String,
    pub status: StepPhase,
    pub failed_attempts: u32,
    pub cached: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub progress: Option<Progress>,
}

impl RunStatus {
    pub(crate) fn of(run: &Run) -> Self {
        match run.state.end.as_ref().map(|end| &end.how) {
            Some(Ending::Reported) => Self::Finished,
            Some(Ending::Failed(_)) => Self::Failed,
            Some(Ending::Cancelled) => Self::Cancelled,
            None if run.state.steps.iter().any(|step| missing_input(step).is_some()) => {
                Self::NeedsInput
            }
            None => Self::Running,
        }
    }

    pub fn has_ended(self) -> bool {
        !matches!(self, Self::Running | Self::NeedsInput)
    }
}

impl fmt::Display for RunStatus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

fn missing_input(step: &StepState) -> Option<ContentHash> {
    match &step.status {
        StepStatus::NeedsInput { blob, .. } => Some(blob.hash.clone()),
        _ => None,
    }
}

impl RunView {
    pub(crate) fn of(run: &Run) -> Self {
        let (spec, state) = (&run.spec, &run.state);
        let steps = spec.steps.iter().zip(&state.steps).map(|(plan, step)| StepView {
            skill: plan.skill.clone(),
            status: match step.status {
                StepStatus::Waiting if state.end.is_some() => StepPhase::Skipped,
                StepStatus::Waiting => StepPhase::Waiting,
                StepStatus::Dispatched { .. } => StepPhase::Queued,
                StepStatus::BackingOff { .. } => StepPhase::BackingOff,
                StepStatus::NeedsInput { .. } => StepPhase::NeedsInput,
                StepStatus::Succeeded(_) => StepPhase::Succeeded,
                StepStatus::Failed(_) => StepPhase::Failed,
            },
            failed_attempts: step.failures,
            cached: step.summary().is_some_and(|summary| summary.cached),
            error: step.failure().cloned(),
            progress: None,
        });
        Self {
            run_id: run.id.clone(),
            status: RunStatus::of(run),
            ok: run.is_ok(),
            verdict: run.verdict().map(str::to_owned),
            error: state.end.as_ref().and_then(|end| match &end.how {
                Ending::Failed(failure) => Some(failure.clone()),
                _ => None,
            }),
            title: spec.request.title.clone(),
            query: spec.request.query.clone(),
            batch: spec.request.batch.clone(),
            decision: spec.decision.clone(),
            degradation: run.degradation(),
            steps: steps.collect(),
            files: state
                .steps
                .iter()
                .filter_map(StepState::summary)
                .flat_map(|step| step.files.clone())
                .collect(),
            missing_inputs: state.steps.iter().filter_map(missing_input).collect(),
            created_at: spec.created_at,
            ended_at: state.end.as_ref().map(|end| end.at),
            trace_id: spec.traceparent.trace_id().to_owned(),
        }
    }
}
