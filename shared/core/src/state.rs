//! A run as the store holds it. Only the router changes it.

use serde::{Deserialize, Serialize};

use crate::Timestamp;
use crate::budget::ContextMode;
use crate::degradation::{Degradation, Level, Limitation};
use crate::id::{BlobRef, RunId};
use crate::manifest::OnFailure;
use crate::outcome::{Cause, Failure, StepSummary};
use crate::plan::RunSpec;

#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    pub id: RunId,
    pub spec: RunSpec,
    pub state: RunState,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RunState {
    pub deadline: Timestamp,
    pub steps: Vec<StepState>,
    pub event_count: u32,
    pub mode: ContextMode,
    /// Those that hooks added.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub limitations: Vec<Limitation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end: Option<End>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct End {
    pub at: Timestamp,
    pub how: Ending,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Reported,
    Failed(Failure),
    Cancelled,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StepState {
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

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StepStatus {
    #[default]
    Waiting,
    /// Queued or running. `resends` counts its messages that were lost.
    Dispatched {
        resends: u32,
    },
    BackingOff {
        until: Timestamp,
    },
    NeedsInput {
        blob: BlobRef,
        until: Timestamp,
    },
    Succeeded(StepSummary),
    Failed(Failure),
}

impl StepState {
    pub fn summary(&self) -> Option<&StepSummary> {
        match &self.status {
            StepStatus::Succeeded(summary) => Some(summary),
            _ => None,
        }
    }

    pub fn failure(&self) -> Option<&Failure> {
        match &self.status {
            StepStatus::Failed(failure) => Some(failure),
            _ => None,
        }
    }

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

    pub fn can_retry(&self) -> bool {
        self.is_dead_letter() || self.ending() == Some(&Ending::Cancelled)
    }

    pub fn verdict(&self) -> Option<&str> {
        self.state.steps.last()?.summary()?.verdict.as_deref()
    }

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
        let (plan, language) = (&self.spec.steps[step], self.spec.decision.language);
        let skill = &plan.skill;
        match &self.state.steps[step].status {
            StepStatus::Succeeded(summary) => {
                let gate = summary.gate_problem.iter().map(|problem| Limitation {
                    level: Level::Partial,
                    text: language.pick(
                        format!("Step {skill} did not pass its gate: {problem}"),
                        format!("Bước {skill} không qua cổng kiểm tra: {problem}"),
                    ),
                });
                summary.limitations.iter().cloned().chain(gate).collect()
            }
            StepStatus::Failed(failure) => vec![Limitation {
                level: if plan.on_failure == OnFailure::Degrade {
                    Level::Partial
                } else {
                    Level::Unavailable
                },
                text: language.pick(
                    format!("Step {skill} failed: {failure}"),
                    format!("Bước {skill} thất bại: {failure}"),
                ),
            }],
            _ => Vec::new(),
        }
    }
}
