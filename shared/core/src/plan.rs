//! What the planner decides, and everything else that is fixed when a run is accepted.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Timestamp;
use crate::budget::Budget;
use crate::id::Traceparent;
use crate::manifest::PackManifest;
use crate::request::{Language, RunRequest, Values};
pub use crate::step_graph::PlannedStep;

/// The kind of report that a question asks for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Intent {
    /// The usual report.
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

/// What the planner chose for a request.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Decision {
    /// The pack that runs it.
    pub pack: String,
    /// The kind of report.
    pub intent: Intent,
    /// The part of the analysis that leads the report, or `combined`.
    pub analysis_type: String,
    /// The report's language.
    pub language: Language,
    /// The names of its steps.
    pub pipeline: Vec<String>,
    /// Why each was chosen, in the report's language.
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
    /// The model's name.
    pub model: String,
    /// Retries included.
    pub calls: u64,
    /// Tokens sent.
    pub input_tokens: u64,
    /// Tokens received.
    pub output_tokens: u64,
    /// Null unless prices are set.
    pub cost_usd: Option<f64>,
}

impl ModelUse {
    /// Input and output together.
    pub fn tokens(&self) -> u64 {
        self.input_tokens + self.output_tokens
    }

    /// The two uses together.
    pub fn plus(self, other: Self) -> Self {
        Self {
            calls: self.calls + other.calls,
            input_tokens: self.input_tokens + other.input_tokens,
            output_tokens: self.output_tokens + other.output_tokens,
            cost_usd: self.cost_usd.zip(other.cost_usd).map(|(own, other)| own + other),
            ..other
        }
    }
}

/// Why a request cannot be planned.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PlanError(pub String);

/// Chooses a pack and a kind of report.
pub trait Planner: Send + Sync {
    /// Decides for one request, among these packs.
    fn plan(&self, request: &RunRequest, packs: &[PackManifest]) -> Result<Decision, PlanError>;

    /// A planner that waits on a network is called off the async threads.
    fn blocks(&self) -> bool {
        false
    }
}

/// The part of a run that never changes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunSpec {
    /// The version of the stored layout.
    pub format: u32,
    /// When it was accepted.
    pub created_at: Timestamp,
    /// The trace that all of its spans join.
    pub traceparent: Traceparent,
    /// What the user asked for.
    pub request: RunRequest,
    /// What the planner chose.
    pub decision: Decision,
    /// The pack's graph, as it was then.
    pub steps: Vec<PlannedStep>,
    /// The pack's settings: the request's over the router's.
    pub settings: Values,
    /// The context budget.
    pub budget: Budget,
    /// The version of the knowledge base that its steps read.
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
