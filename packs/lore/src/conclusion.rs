//! The advisor's output.

use questline_core::plan::ModelUse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::advice::{Point, Situation};
use crate::answer::{Answer, Answering};
use crate::findings::count;
use crate::reasons;
use crate::theory::evidence::Evidence;
use crate::theory::hypothesis::{Hypothesis, leader};
use crate::theory::judgement::{Judgement, Stance};
use crate::theory::proposal::Proposal;
use crate::theory::verdict::{Confidence, Scenarios, Verdict};
use crate::tier::Tier;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "LoreConclusion")]
pub(crate) struct Conclusion {
    pub object: Option<String>,
    pub conclusion: Verdict,
    pub confidence: Confidence,
    pub reason: String,
    /// The report shows these, not core analysis's.
    pub hypotheses: Vec<Hypothesis>,
    /// The position of the hypothesis whose verdict is the conclusion.
    pub leader: Option<usize>,
    /// One for each hypothesis.
    pub confidence_distribution: Vec<Tally>,
    pub scenarios: Scenarios,
    #[schemars(length(min = 1))]
    pub key_risks: Vec<Point>,
    /// The judgements behind the conclusion.
    pub evidence_chain: Vec<Judgement>,
    /// What would settle the matter.
    pub remediation: Vec<Point>,
    #[schemars(length(min = 1))]
    pub disclosure: String,
    /// A language model's, once their quotes are checked.
    pub proposals: Vec<Proposal>,
    pub llm: Option<ModelUse>,
    /// Passages that the language model's own searches found. They are numbered on from the evidence trail.
    #[serde(default)]
    pub further_evidence: Vec<Evidence>,
    #[serde(default)]
    pub answer: Option<Answer>,
}

/// Passages for and against a hypothesis.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Tally {
    pub hypothesis: String,
    pub confidence: Confidence,
    pub canon_for: usize,
    pub canon_against: usize,
    /// Developers' words and datamined text.
    pub other_for: usize,
    pub other_against: usize,
    pub community_for: usize,
    pub community_against: usize,
}

pub(crate) fn conclude(object: Option<String>, answering: &Answering) -> Conclusion {
    let Answering { findings, language, .. } = *answering;
    let hypotheses = findings.hypotheses.clone();
    let trail = &findings.evidence_trail;
    let leader = leader(&hypotheses);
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
        reason: findings.theory_synthesis.clone(),
        answer: Some(answering.answer(lead)),
        further_evidence: Vec::new(),
        leader,
        confidence_distribution: hypotheses.iter().map(tally).collect(),
        scenarios: Scenarios::of(&judgements, trail),
        key_risks: situation.risks(),
        evidence_chain: judgements,
        remediation: situation.next_steps(),
        disclosure: reasons::DISCLOSURE.get(language).to_owned(),
        proposals: Vec::new(),
        llm: None,
        hypotheses,
    }
}
