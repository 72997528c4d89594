//! A run as the store holds it. Only the router changes it.

use serde::{Deserialize, Serialize};

use crate::Timestamp;
use crate::budget::ContextMode;
use crate::degradation::{Degradation, Level, Limitation};
use crate::id::{BlobRef, RunId};
use crate::manifest::OnFailure;
use crate::outcome::{Cause, Failure, StepSummary};
use crate::plan::RunSpec;

questline_messages::messages!(mod text = "steps");

/// One request, from its acceptance to its end.
#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    /// Its name everywhere.
    pub id: RunId,
    /// What never changes.
    pub spec: RunSpec,
    /// What does.
    pub state: RunState,
}

/// How far a run is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RunState {
    /// It fails if it has not ended by then.
    pub deadline: Timestamp,
    /// In the order of the plan's steps.
    pub steps: Vec<StepState>,
    /// How many events it has had, which numbers the next.
    pub event_count: u32,
    /// How much the context budget shortens.
    pub mode: ContextMode,
    /// Those that hooks added.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub limitations: Vec<Limitation>,
    /// Set once it has ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end: Option<End>,
}

/// When and how a run ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct End {
    /// When.
    pub at: Timestamp,
    /// With what.
    pub how: Ending,
}

/// How a run ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// With a report.
    Reported,
    /// With no report.
    Failed(Failure),
    /// A user called it off.
    Cancelled,
}

/// How far a step is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StepState {
    /// Where it stands now.
    pub status: StepStatus,
    /// Counts the times that the step was handed out. Only the latest can be claimed.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub dispatch: u32,
    /// The attempts that count against it.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub failures: u32,
    /// It once lost its lease, so it may be what kills workers: it runs alone on its worker.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub alone: bool,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

/// Where a step stands.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StepStatus {
    /// An earlier step has not ended.
    #[default]
    Waiting,
    /// Queued or running. `resends` counts its messages that were lost.
    Dispatched {
        /// How many of its messages were lost.
        resends: u32,
    },
    /// An attempt failed, and the next is not due yet.
    BackingOff {
        /// When the next is due.
        until: Timestamp,
    },
    /// An uploaded file is lost, and the client must send it again.
    NeedsInput {
        /// That file.
        blob: BlobRef,
        /// The step fails if it has not come by then.
        until: Timestamp,
    },
    /// It has an output.
    Succeeded(StepSummary),
    /// It failed for good.
    Failed(Failure),
}

impl StepState {
    /// What it made, once it has succeeded.
    pub fn summary(&self) -> Option<&StepSummary> {
        match &self.status {
            StepStatus::Succeeded(summary) => Some(summary),
            _ => None,
        }
    }

    /// Why it failed for good.
    pub fn failure(&self) -> Option<&Failure> {
        match &self.status {
            StepStatus::Failed(failure) => Some(failure),
            _ => None,
        }
    }

    /// It succeeded, or failed for good.
    pub fn has_ended(&self) -> bool {
        matches!(self.status, StepStatus::Succeeded(_) | StepStatus::Failed(_))
    }
}

impl Run {
    /// False once a step that the verdict needs has failed for good.
    pub fn can_give_verdict(&self) -> bool {
        let mut steps = self.spec.steps.iter().zip(&self.state.steps);
        steps.all(|(plan, step)| step.failure().is_none() || plan.on_failure == OnFailure::Degrade)
    }

    fn ending(&self) -> Option<&Ending> {
        self.state.end.as_ref().map(|end| &end.how)
    }

    /// It ended in a report whose verdict stands.
    pub fn is_ok(&self) -> bool {
        self.ending() == Some(&Ending::Reported) && self.can_give_verdict()
    }

    /// It ended with a failure that an operator, not the input, can mend.
    pub fn is_dead_letter(&self) -> bool {
        match self.ending() {
            Some(Ending::Failed(failure)) => failure.cause != Cause::BadInput,
            Some(Ending::Reported) => self.state.steps.iter().any(|step| step.failure().is_some()),
            Some(Ending::Cancelled) | None => false,
        }
    }

    /// Whether `runs retry` may start it again.
    pub fn can_retry(&self) -> bool {
        self.is_dead_letter() || self.ending() == Some(&Ending::Cancelled)
    }

    /// The report's verdict, once there is one.
    pub fn verdict(&self) -> Option<&str> {
        self.state.steps.last()?.summary()?.verdict.as_deref()
    }

    /// The limitations of its steps, its hooks and its planner.
    pub fn degradation(&self) -> Degradation {
        let mut degradation = Degradation::default();
        let from_steps = (0..self.state.steps.len()).flat_map(|step| self.limitations_of(step));
        from_steps
            .chain(self.state.limitations.iter().cloned())
            .chain(self.spec.decision.limitation.clone())
            .for_each(|limitation| degradation.add(&limitation));
        degradation
    }

    /// What a step declared, or what its failure or its gate's means for the report.
    pub fn limitations_of(&self, step: usize) -> Vec<Limitation> {
        let plan = &self.spec.steps[step];
        let language = self.spec.decision.language;
        let skill = &plan.skill;
        match &self.state.steps[step].status {
            StepStatus::Succeeded(summary) => {
                let gate = summary.gate_problem.iter().map(|problem| Limitation {
                    level: Level::Partial,
                    text: text::GateFailed { skill, problem }.text(language),
                });
                summary.limitations.iter().cloned().chain(gate).collect()
            }
            StepStatus::Failed(failure) => vec![Limitation {
                level: if plan.on_failure == OnFailure::Degrade {
                    Level::Partial
                } else {
                    Level::Unavailable
                },
                text: text::Failed { skill, failure }.text(language),
            }],
            _ => Vec::new(),
        }
    }
}
