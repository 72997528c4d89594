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

use super::proposals::argue;
use super::uploads::{open_collection, read_options};
use crate::answer::Answering;
use crate::conclusion::{Conclusion, conclude};
use crate::findings::Findings;
use crate::index::IndexCache;
use crate::settings::CIPHER;
use crate::theory::verdict::Verdict;

pub(crate) struct Advisor {
    pub llm: Option<Arc<Llm>>,
    pub cache: Arc<IndexCache>,
}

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
        let spec = &context.run().spec;
        let answering = Answering {
            query: &spec.request.query,
            is_about_ciphers: spec.decision.analysis_type == CIPHER,
            findings: &findings,
            language: context.language(),
        };
        let mut conclusion = conclude(subject.object, &answering);
        if let Some(llm) = &self.llm
            && findings.passages > 0
            && findings.check.is_none()
        {
            let options = read_options(context)?;
            let collection = open_collection(context, &options, &self.cache)?;
            let argued = argue(llm, context, &collection, &findings.evidence_trail)?;
            conclusion.proposals = argued.proposals;
            conclusion.further_evidence = argued.further_evidence;
            conclusion.llm = argued.used;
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
