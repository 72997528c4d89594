//! A language model's hypothesis, with the quotes that it rests on.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::judgement::Stance;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Proposal {
    #[schemars(length(min = 1, max = 300))]
    pub statement: String,
    #[schemars(length(min = 1, max = 4))]
    pub judgements: Vec<ModelJudgement>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ModelReading")]
pub(crate) struct ModelJudgement {
    /// The passage's number in the evidence, from 1.
    pub passage: usize,
    pub stance: Stance,
    pub quote: String,
}
