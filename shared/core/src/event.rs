//! What happened in a run. Hooks see events first, and subscribers get them as messages.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Timestamp;
use crate::budget::ContextMode;
use crate::degradation::Limitation;
use crate::failure::Failure;
use crate::id::RunId;
use crate::plan::Intent;
use crate::request::Language;

/// One thing that happened in a run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Event {
    /// `RUN-N`, where N counts the run's events from 1. An event can arrive twice: dedup on this.
    pub id: String,
    /// The run that it happened in.
    pub run_id: RunId,
    /// When the router recorded it.
    pub at: Timestamp,
    /// The step that it concerns, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skill: Option<String>,
    /// What happened.
    #[serde(flatten)]
    pub kind: EventKind,
}

/// What happened, with its details.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// The run was accepted.
    RunStart {
        /// The pack that runs it.
        pack: String,
        /// What the planner took it for.
        intent: Intent,
    },
    /// The run ended.
    RunEnd {
        /// `finished`, `failed` or `cancelled`.
        status: String,
        /// It has a report whose verdict stands.
        ok: bool,
        /// The report's verdict.
        verdict: Option<String>,
    },
    /// A step was handed out.
    StepPre {
        /// Counts from 1.
        attempt: u32,
    },
    /// A step ended.
    StepPost {
        /// It gave an output.
        ok: bool,
        /// The output came from the step cache.
        cached: bool,
        /// The output passed the skill's own gate.
        gate_passed: bool,
    },
    /// A gate is about to check the report.
    GatePre {
        /// The gate's id.
        gate: String,
    },
    /// A gate is done.
    GatePost {
        /// The gate's id.
        gate: String,
        /// It holds, after any fixes.
        passed: bool,
        /// How many times its fix ran.
        fixes: u32,
    },
    /// The run got a limitation.
    Degradation(Limitation),
    /// An attempt at a step failed.
    Error {
        /// Why.
        error: Failure,
        /// Another attempt follows.
        will_retry: bool,
    },
    /// The context budget ran low, and the mode changed.
    ContextBudget {
        /// What the run has spent so far.
        tokens: u64,
        /// The mode that this calls for.
        mode: ContextMode,
    },
    /// A step called a tool.
    ToolCall {
        /// The tool's name.
        tool: String,
        /// The call succeeded.
        ok: bool,
    },
    /// The report's language was settled.
    LanguageDetected {
        /// That language.
        language: Language,
    },
    /// An alert on a watched title was raised, or has ended.
    Alert {
        /// The title's name.
        title: String,
        /// The figure concerned, or `data`, `files`, `run` or `verdict`.
        metric: String,
        /// What happened, in the title's language.
        text: String,
        /// False when it has ended.
        open: bool,
    },
}

impl EventKind {
    /// Every kind that a run has, as subjects and filters name it.
    pub const NAMES: [&str; 11] = [
        "run_start",
        "run_end",
        "step_pre",
        "step_post",
        "gate_pre",
        "gate_post",
        "degradation",
        "error",
        "context_budget",
        "tool_call",
        "language_detected",
    ];

    /// Those kinds, and the others that subscribers can get.
    pub fn all_names() -> impl Iterator<Item = &'static str> + Clone {
        Self::NAMES.into_iter().chain(["alert"])
    }

    /// This kind, as subjects and filters name it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::RunStart { .. } => "run_start",
            Self::RunEnd { .. } => "run_end",
            Self::StepPre { .. } => "step_pre",
            Self::StepPost { .. } => "step_post",
            Self::GatePre { .. } => "gate_pre",
            Self::GatePost { .. } => "gate_post",
            Self::Degradation(_) => "degradation",
            Self::Error { .. } => "error",
            Self::ContextBudget { .. } => "context_budget",
            Self::ToolCall { .. } => "tool_call",
            Self::LanguageDetected { .. } => "language_detected",
            Self::Alert { .. } => "alert",
        }
    }
}
