//! What happened in a run. Hooks see events first, and subscribers get them as messages.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Timestamp;
use crate::budget::ContextMode;
use crate::degradation::Limitation;
use crate::id::RunId;
use crate::outcome::Failure;
use crate::plan::Intent;
use crate::request::Language;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Event {
    /// `RUN-N`, where N counts the run's events from 1. An event can arrive twice: dedup on this.
    pub id: String,
    pub run_id: RunId,
    pub at: Timestamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skill: Option<String>,
    #[serde(flatten)]
    pub kind: EventKind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    RunStart { pack: String, intent: Intent },
    RunEnd { status: String, ok: bool, verdict: Option<String> },
    StepPre { attempt: u32 },
    StepPost { ok: bool, cached: bool, gate_passed: bool },
    GatePre { gate: String },
    GatePost { gate: String, passed: bool, fixes: u32 },
    Degradation(Limitation),
    Error { error: Failure, will_retry: bool },
    ContextBudget { tokens: u64, mode: ContextMode },
    ToolCall { tool: String, ok: bool },
    LanguageDetected { language: Language },
}

impl EventKind {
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
        }
    }
}
