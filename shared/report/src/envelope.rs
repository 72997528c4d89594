//! report.json.

use std::collections::BTreeMap;

use questline_core::budget::ContextMode;
use questline_core::degradation::Degradation;
use questline_core::gate::GateResult;
use questline_core::id::RunId;
use questline_core::outcome::Failure;
use questline_core::plan::Decision;
use questline_core::request::Language;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A run's result, as `report.json` holds it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Report")]
#[non_exhaustive]
pub struct Report<Output = Value> {
    pub run_id: RunId,
    pub pack: String,
    /// False only when a step that the verdict needs failed for good.
    pub ok: bool,
    pub language: Language,
    pub title: Option<String>,
    pub query: String,
    pub verdict: String,
    /// The same few figures for every report of a pack, most important first.
    pub headline: Vec<Headline>,
    /// Orders reports with the same verdict. Higher is worse.
    pub concern: Option<f64>,
    pub decision: Decision,
    pub degradation: Degradation,
    pub context_mode: ContextMode,
    pub gates: Vec<GateResult>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<Data>,
    /// Best first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Vec<Evidence>>,
    pub knowledge_version: String,
    pub trace_id: String,
    /// What a language model was used for in all. Absent when none was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub llm: Option<questline_core::plan::ModelUse>,
    pub steps: Vec<StepReport<Output>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Headline {
    pub name: String,
    /// Null when the input does not give it.
    #[schemars(with = "Option<f64>")]
    pub value: Option<serde_json::Number>,
}

/// A quote from a corpus.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ReportEvidence")]
pub struct Evidence {
    /// The passage's id.
    pub id: String,
    /// Verbatim from the passage.
    pub quote: String,
    pub source: String,
    pub location: String,
    pub tier: String,
}

/// What was read from a match log.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Data {
    pub rows: u64,
    pub matches: u64,
    pub players: u64,
    /// Rows left out, by reason.
    pub dropped: BTreeMap<String, u64>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "StepReport")]
#[non_exhaustive]
pub struct StepReport<Output = Value> {
    pub skill: String,
    pub status: StepStatus,
    /// The output came from the step cache.
    pub cached: bool,
    /// Null when the step failed.
    pub output: Option<Output>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StepStatus {
    Succeeded,
    Failed,
}
