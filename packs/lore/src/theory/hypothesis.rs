//! A hypothesis, and what the evidence says of it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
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
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Judgement {
    /// A position in the evidence trail.
    pub evidence: usize,
    pub stance: Stance,
    /// The deciding words, verbatim from that passage.
    pub quote: String,
    /// Present when the quote is a cipher, and it is this reading of it that takes the stance.
    pub plaintext: Option<String>,
    pub method: Method,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stance {
    For,
    Against,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Method {
    /// A sentence says the same words, with or without a negation.
    Wording,
    /// An entailment model read the quote.
    Entailment,
}

impl Stance {
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::For => Self::Against,
            Self::Against => Self::For,
        }
    }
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
        let (id, canon) = (format!("H{}", position + 1), verdict == Verdict::Confirmed);
        Self { id, label, statement, evidence, canon, verdict, confidence, judgements, related }
    }
}
