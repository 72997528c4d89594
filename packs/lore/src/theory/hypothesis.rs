//! A hypothesis, and what the evidence says of it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use super::judgement::Judgement;
use super::verdict::{Confidence, Verdict, weigh};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Hypothesis {
    /// `H1`, `H2` and so on.
    pub id: String,
    pub label: Origin,
    pub statement: String,
    /// The ids of the passages that are judged or related.
    pub evidence: Vec<String>,
    /// Canon confirms it.
    pub canon: bool,
    pub verdict: Verdict,
    pub confidence: Confidence,
    pub judgements: Vec<Judgement>,
    /// Evidence that is on its subject and takes no stance, by position in the evidence trail.
    pub related: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Origin {
    /// The question states it.
    Theory,
    /// The opposite of the theory.
    Denial,
    /// The user gave it to be tested beside the question.
    Rival,
    /// A name from the evidence, put in place of "who".
    Suspect,
    /// A passage that may answer an open question. Its statement is its quote.
    Answer,
    /// A draft's statement that canon contradicts.
    Draft,
}

impl Hypothesis {
    /// Weighs the judgements. `position` is its place among the hypotheses.
    pub(crate) fn new(
        position: usize,
        label: Origin,
        statement: String,
        judgements: Vec<Judgement>,
        related: Vec<usize>,
        trail: &[Evidence],
    ) -> Self {
        let (verdict, confidence) = weigh(&judgements, trail);
        let positions =
            judgements.iter().map(|judged| judged.evidence).chain(related.iter().copied());
        let mut evidence: Vec<_> =
            positions.filter_map(|at| Some(trail.get(at)?.id.clone())).collect();
        evidence.dedup();
        let id = format!("H{}", position + 1);
        let canon = verdict == Verdict::Confirmed;
        Self { id, label, statement, evidence, canon, verdict, confidence, judgements, related }
    }
}

/// The position of the hypothesis whose verdict is the report's: the stated theory, or else the best answer.
pub(crate) fn leader(hypotheses: &[Hypothesis]) -> Option<usize> {
    let is_asked = |label| !matches!(label, Origin::Denial | Origin::Rival);
    let asked = hypotheses.iter().enumerate().filter(|(_, hypothesis)| is_asked(hypothesis.label));
    // To rule out a suspect of our own is no answer to "who".
    let answers = asked.filter(|(_, own)| {
        matches!(own.label, Origin::Theory | Origin::Draft) || own.verdict != Verdict::Contradicted
    });
    answers
        .rev()
        .max_by_key(|(_, hypothesis)| (hypothesis.verdict, hypothesis.confidence))
        .map(|found| found.0)
}
