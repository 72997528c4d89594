//! One passage's stance on one statement.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
