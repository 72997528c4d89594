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

use crate::measures::{Comparison, Quality};

use crate::answer::ReportAnswer;
use crate::finding::{Changes, Finding};

/// A run's result, as `report.json` holds it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Report")]
#[non_exhaustive]
pub struct Report<Output = Value> {
    /// The run that made it.
    pub run_id: RunId,
    /// The pack's name.
    pub pack: String,
    /// False only when a step that the verdict needs failed for good.
    pub ok: bool,
    /// What it is written in.
    pub language: Language,
    /// The game's name, as the user gave it.
    pub title: Option<String>,
    /// The question, as asked.
    pub query: String,
    /// The answer to it. Reports of the first release have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<ReportAnswer>,
    /// One of the pack's verdicts, in English whatever the language.
    pub verdict: String,
    /// The same few figures for every report of a pack, most important first.
    pub headline: Vec<Headline>,
    /// The verdict and the headline's names, as the report's language words them.
    #[serde(default)]
    pub labels: BTreeMap<String, String>,
    /// Orders reports with the same verdict. Higher is worse.
    pub concern: Option<f64>,
    /// What the planner chose, and why.
    pub decision: Decision,
    /// How far the run fell short, and why.
    pub degradation: Degradation,
    /// Whether the context budget shortened it.
    pub context_mode: ContextMode,
    /// U1 to U6, then the pack's own.
    pub gates: Vec<GateResult>,
    /// What was read from a match log.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<Data>,
    /// How even the matches of a log were.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quality: Option<Quality>,
    /// The two sets of matches that the user asked to compare.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
    /// Best first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Vec<Evidence>>,
    /// A continuity check's conflicts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub findings: Option<Vec<Finding>>,
    /// What differs between two versions of a text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<Changes>,

    /// The version of the knowledge base that it cites.
    pub knowledge_version: String,
    /// The run's OpenTelemetry trace.
    pub trace_id: String,
    /// What a language model was used for in all. Absent when none was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub llm: Option<questline_core::plan::ModelUse>,
    /// Each step's output, in order.
    pub steps: Vec<StepReport<Output>>,
}

/// A key figure.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Headline {
    /// The same in every report of the pack.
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
    /// The file that holds it.
    pub source: String,
    /// Where it stands in that file.
    pub location: String,
    /// How much authority that file has.
    pub tier: String,
}

/// What was read from a match log.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Data {
    /// Rows in the file.
    pub rows: u64,
    /// Matches that were used.
    pub matches: u64,
    /// Players in those matches.
    pub players: u64,
    /// Rows left out, by reason.
    pub dropped: BTreeMap<String, u64>,
    /// Choices made in reading it, in the report's language.
    pub warnings: Vec<String>,
}

/// How one step ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "StepReport")]
#[non_exhaustive]
pub struct StepReport<Output = Value> {
    /// The step's name.
    pub skill: String,
    /// Whether it succeeded.
    pub status: StepStatus,
    /// The output came from the step cache.
    pub cached: bool,
    /// Null when the step failed.
    pub output: Option<Output>,
    /// Why it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
}

/// How a step ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StepStatus {
    /// It gave an output.
    Succeeded,
    /// It failed for good.
    Failed,
}
