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
    /// The words are a character's or hearsay, and not the narrator's own.
    #[serde(default)]
    pub is_spoken: bool,
    /// The model leans this way, but is not sure, or would say the same with the names exchanged.
    #[serde(default)]
    pub is_tentative: bool,
    /// In a joined argument, the step that this quote states or denies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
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
    /// The quote is one link of an argument that joins two passages.
    Joined,
    /// The quote calls a character's words a lie or a mistake, or says the opposite.
    Retraction,
}

impl Judgement {
    pub(crate) fn new(evidence: usize, stance: Stance, quote: &str, method: Method) -> Self {
        Self {
            evidence,
            stance,
            quote: quote.to_owned(),
            plaintext: None,
            method,
            is_spoken: false,
            is_tentative: false,
            link: None,
        }
    }
}

impl Stance {
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::For => Self::Against,
            Self::Against => Self::For,
        }
    }
}
