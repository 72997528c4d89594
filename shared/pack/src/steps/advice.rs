//! Step 5's output, for a pack that has no schema of its own for it.

use questline_core::plan::ModelUse;
use questline_report::{AnswerStatus, Statement, Tone};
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
    /// Why, with figures from the findings. It is also the report's answer.
    pub reason: Statement,
    /// How much of the question the reason answers.
    pub answer_status: AnswerStatus,
    /// Most valuable first. Each needs a figure or a source.
    pub actions: Vec<Statement>,
    /// What the report cannot tell, in its language.
    pub disclosure: String,
    /// What a language model's help took. The report adds it up.
    pub llm: Option<ModelUse>,
}

impl Advice {
    /// With no actions yet. The question counts as answered unless the tone is `Unknown`.
    pub fn new(verdict: &str, tone: Tone, reason: Statement, disclosure: &str) -> Self {
        let verdict = verdict.to_owned();
        let disclosure = disclosure.to_owned();
        let answer_status =
            if tone == Tone::Unknown { AnswerStatus::Cannot } else { AnswerStatus::Answered };
        Self { verdict, tone, reason, answer_status, actions: Vec::new(), disclosure, llm: None }
    }
}
