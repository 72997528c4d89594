//! A step's place in a run's graph, as both a manifest and a plan need it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::budget::Phase;

/// What becomes of a run when a step fails for good.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OnFailure {
    /// It goes on, with a limitation.
    Degrade,
    /// It goes on to a report with no verdict, which is not `ok`.
    WithholdVerdict,
    /// It fails.
    #[default]
    FailRun,
}

/// A step of the run's graph. A run keeps its own copy, so an upgrade cannot change it halfway.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlannedStep {
    /// The name of the skill that it runs.
    pub skill: String,
    /// Indexes of earlier steps that must end first.
    pub after: Vec<usize>,
    /// What its failure means for the run.
    pub on_failure: OnFailure,
    /// The part of the context budget that it spends from.
    pub phase: Phase,
    /// It opens the run's files.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reads_files: bool,
}
