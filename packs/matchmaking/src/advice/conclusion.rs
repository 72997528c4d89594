//! The advisor's output.

use questline_core::plan::ModelUse;
use questline_report::Statement;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::verdict::{Scenarios, Verdict};

/// How many actions open the report.
pub(crate) const TOP_ACTIONS: usize = 3;

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Conclusion {
    pub object: String,
    pub verdict: Verdict,
    pub reason: Statement,
    pub scenarios: Scenarios,
    #[schemars(length(min = 1))]
    pub key_risks: Vec<Risk>,
    pub evidence_chain: Vec<Statement>,
    /// Most valuable first.
    pub actions: Vec<Action>,
    /// The actions as plain text.
    pub remediation: Vec<String>,
    #[schemars(length(min = 1))]
    pub disclosure: String,
    /// A language model's summary, once it has passed its gate.
    pub model_summary: Option<String>,
    pub llm: Option<ModelUse>,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Severity {
    High,
    Medium,
    Low,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Risk {
    /// The topic under which the knowledge base has sources on it.
    pub topic: String,
    pub severity: Severity,
    pub title: String,
    pub evidence: Statement,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Action {
    /// The topic under which the knowledge base has sources on it.
    pub topic: String,
    /// Orders the actions: roughly the share of matches that it would improve. It is not a measurement.
    pub priority: f64,
    pub title: String,
    pub change: Statement,
    pub expected_effect: Statement,
}
