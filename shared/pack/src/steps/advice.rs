//! Step 5's output, for a pack that has no schema of its own for it.

use questline_core::plan::ModelUse;
use questline_report::{Statement, Tone};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A verdict and what to do about it. A pack's own fifth step keeps the name `disclosure`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "StandardAdvice")]
#[non_exhaustive]
pub struct Advice {
    /// One of the manifest's verdicts.
    pub verdict: String,
    /// Whether the verdict is good news.
    pub tone: Tone,
    /// Why, with figures from the findings.
    pub reason: Statement,
    /// Most valuable first. Each needs a figure or a source.
    pub actions: Vec<Statement>,
    /// What the report cannot tell, in its language.
    pub disclosure: String,
    /// What a language model's help took. The report adds it up.
    pub llm: Option<ModelUse>,
}

impl Advice {
    /// With no actions yet.
    pub fn new(verdict: &str, tone: Tone, reason: Statement, disclosure: &str) -> Self {
        let verdict = verdict.to_owned();
        let disclosure = disclosure.to_owned();
        Self { verdict, tone, reason, actions: Vec::new(), disclosure, llm: None }
    }
}
