//! Step 5: the verdict with its reasons, the risks, and what would settle the matter.

use std::sync::Arc;

use questline_core::context::StepContext;
use questline_core::outcome::Failure;
use questline_core::plan::ModelUse;
use questline_core::request::Language;
use questline_core::skill::Skill;
use questline_net::llm::Llm;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::proposals::{Proposal, propose};
use super::{ADVISOR, ANALYSIS, require};
use crate::advice::{self, Point, Situation};
use crate::findings::{Findings, count};
use crate::theory::hypothesis::{Hypothesis, leader};
use crate::theory::judgement::{Judgement, Stance};
use crate::theory::verdict::{Confidence, Scenarios, Verdict};
use crate::tier::Tier;

pub(super) struct Advisor(pub Option<Arc<Llm>>);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Subject {
    object: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "LoreConclusion")]
pub(crate) struct Conclusion {
    object: Option<String>,
    pub conclusion: Verdict,
    pub confidence: Confidence,
    reason: String,
    /// The report shows these, not core analysis's.
    pub hypotheses: Vec<Hypothesis>,
    /// The position of the hypothesis whose verdict is the conclusion.
    pub leader: Option<usize>,
    /// One for each hypothesis.
    confidence_distribution: Vec<Tally>,
    scenarios: Scenarios,
    #[schemars(length(min = 1))]
    pub key_risks: Vec<Point>,
    /// The judgements behind the conclusion.
    evidence_chain: Vec<Judgement>,
    /// What would settle the matter.
    pub remediation: Vec<Point>,
    #[schemars(length(min = 1))]
    disclosure: String,
    /// A language model's, once their quotes are checked.
    pub proposals: Vec<Proposal>,
    llm: Option<ModelUse>,
}

/// Passages for and against a hypothesis.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
struct Tally {
    hypothesis: String,
    confidence: Confidence,
    canon_for: usize,
    canon_against: usize,
    /// Developers' words and datamined text.
    other_for: usize,
    other_against: usize,
    community_for: usize,
    community_against: usize,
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
        let mut conclusion =
            conclude(subject.object, findings.hypotheses.clone(), &findings, context.language());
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

fn conclude(
    object: Option<String>,
    hypotheses: Vec<Hypothesis>,
    findings: &Findings,
    language: Language,
) -> Conclusion {
    let (trail, leader) = (&findings.evidence_trail, leader(&hypotheses));
    let lead = leader.map(|at| &hypotheses[at]);
    let judgements = lead.map(|lead| lead.judgements.clone()).unwrap_or_default();
    let situation = Situation { findings, lead, language };
    let tally = |hypothesis: &Hypothesis| {
        let count = |tier, stance| count(Some(hypothesis), trail, tier, stance);
        let other = |stance| count(Tier::Developer, stance) + count(Tier::Datamined, stance);
        Tally {
            hypothesis: hypothesis.id.clone(),
            confidence: hypothesis.confidence,
            canon_for: count(Tier::Canon, Stance::For),
            canon_against: count(Tier::Canon, Stance::Against),
            other_for: other(Stance::For),
            other_against: other(Stance::Against),
            community_for: count(Tier::Community, Stance::For),
            community_against: count(Tier::Community, Stance::Against),
        }
    };
    Conclusion {
        object,
        conclusion: lead.map(|lead| lead.verdict).unwrap_or_default(),
        confidence: lead.map(|lead| lead.confidence).unwrap_or_default(),
        reason: advice::reason(lead, trail, language).to_owned(),
        leader,
        confidence_distribution: hypotheses.iter().map(tally).collect(),
        scenarios: Scenarios::of(&judgements, trail),
        key_risks: situation.risks(),
        evidence_chain: judgements,
        remediation: situation.next_steps(),
        disclosure: advice::disclosure(language).to_owned(),
        proposals: Vec::new(),
        llm: None,
        hypotheses,
    }
}
