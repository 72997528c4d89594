//! Step 5: the verdict with its reasons, the risks, and what would settle the matter.

use std::sync::Arc;

use questline_core::context::StepContext;
use questline_core::outcome::Failure;
use questline_core::skill::Skill;
use questline_net::llm::Llm;
use questline_pack::names::{ADVISOR, ANALYSIS};
use questline_pack::require;
use schemars::JsonSchema;
use serde::Deserialize;

use super::proposals::propose;
use crate::conclusion::{Conclusion, conclude};
use crate::findings::Findings;
use crate::theory::verdict::Verdict;

pub(crate) struct Advisor(pub Option<Arc<Llm>>);

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Subject {
    object: Option<String>,
}

impl Skill for Advisor {
    type Input = Subject;
    type Output = Conclusion;

    const NAME: &'static str = ADVISOR;
    const DESCRIPTION: &'static str =
        "Gives the verdict with its evidence, the risks, and what would settle the matter.";
    const GATE: &'static str = "A verdict has evidence, and the disclosure is present.";

    fn run(&self, context: &mut StepContext, subject: Subject) -> Result<Conclusion, Failure> {
        let findings: Findings = context.output(ANALYSIS)?.unwrap_or_default();
        let mut conclusion = conclude(subject.object, &findings, context.language());
        if let Some(llm) = self.0.as_ref().filter(|_| !findings.evidence_trail.is_empty()) {
            (conclusion.proposals, conclusion.llm) =
                propose(llm, context, &findings.evidence_trail);
        }
        Ok(conclusion)
    }

    fn gate(&self, conclusion: &Conclusion) -> Result<(), String> {
        require(!conclusion.disclosure.trim().is_empty(), "there is no disclosure")?;
        let is_earned =
            conclusion.conclusion == Verdict::Undetermined || !conclusion.evidence_chain.is_empty();
        require(is_earned, "the verdict has no evidence")
    }
}
