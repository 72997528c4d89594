//! What the planner decides, and everything else that is fixed when a run is accepted.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Timestamp;
use crate::budget::{Budget, Phase};
use crate::id::Traceparent;
use crate::manifest::{OnFailure, PackManifest};
use crate::request::{Language, RunRequest, Values};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Intent {
    #[default]
    Standard,
    /// Sets systems or segments side by side.
    Compare,
    /// Leads with risks.
    Risk,
    /// Uses local knowledge only.
    Degraded,
    /// Shows the working.
    Explain,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Decision {
    pub pack: String,
    pub intent: Intent,
    /// The part of the analysis that leads the report, or `combined`.
    pub analysis_type: String,
    pub language: Language,
    pub pipeline: Vec<String>,
    pub reasoning: Vec<String>,
    /// What a language model's help with the plan took.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub llm: Option<ModelUse>,
    /// Why a planner had to fall back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limitation: Option<crate::degradation::Limitation>,
}

/// Calls to a language model, as its provider counted them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ModelUse {
    pub model: String,
    pub calls: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// Null unless prices are set.
    pub cost_usd: Option<f64>,
}

impl ModelUse {
    pub fn tokens(&self) -> u64 {
        self.input_tokens + self.output_tokens
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            calls: self.calls + other.calls,
            input_tokens: self.input_tokens + other.input_tokens,
            output_tokens: self.output_tokens + other.output_tokens,
            cost_usd: self.cost_usd.zip(other.cost_usd).map(|(own, other)| own + other),
            ..other
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PlanError(pub String);

pub trait Planner: Send + Sync {
    fn plan(&self, request: &RunRequest, packs: &[PackManifest]) -> Result<Decision, PlanError>;

    /// A planner that waits on a network is called off the async threads.
    fn blocks(&self) -> bool {
        false
    }
}

/// A step of the run's graph. A run keeps its own copy, so an upgrade cannot change it halfway.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlannedStep {
    pub skill: String,
    /// Indexes of earlier steps that must end first.
    pub after: Vec<usize>,
    pub on_failure: OnFailure,
    pub phase: Phase,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reads_files: bool,
}

/// The part of a run that never changes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunSpec {
    pub format: u32,
    pub created_at: Timestamp,
    pub traceparent: Traceparent,
    pub request: RunRequest,
    pub decision: Decision,
    pub steps: Vec<PlannedStep>,
    /// The pack's settings: the request's over the router's.
    pub settings: Values,
    pub budget: Budget,
    pub knowledge_version: String,
}

impl RunSpec {
    /// Every step that must end before `step`, in order.
    pub fn ancestors(&self, step: usize) -> Vec<usize> {
        let mut needed = vec![false; step + 1];
        needed[step] = true;
        for later in (0..=step).rev() {
            if needed[later] {
                self.steps[later].after.iter().for_each(|&earlier| needed[earlier] = true);
            }
        }
        (0..step).filter(|&earlier| needed[earlier]).collect()
    }
}
