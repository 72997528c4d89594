//! How far a run fell short of a full analysis, and why.

pub use questline_messages::DATA_UNAVAILABLE;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
/// How far a run fell short, from 0 to 4.
#[serde(into = "u8", try_from = "u8")]
pub enum Level {
    /// Nothing is missing.
    #[default]
    Full,
    /// A part is missing.
    Partial,
    /// Only local knowledge was used.
    KnowledgeOnly,
    /// A file that the analysis needs was not given.
    MissingInput,
    /// The analysis failed.
    Unavailable,
}

impl From<Level> for u8 {
    fn from(level: Level) -> u8 {
        level as u8
    }
}

impl TryFrom<u8> for Level {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        let levels =
            [Self::Full, Self::Partial, Self::KnowledgeOnly, Self::MissingInput, Self::Unavailable];
        levels.get(usize::from(number)).copied().ok_or("a degradation level is from 0 to 4")
    }
}

/// One shortfall, worded in the report's language.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Limitation {
    /// How grave it is.
    pub level: Level,
    /// What is missing, as a sentence.
    pub text: String,
}

/// The highest level reached, and every limitation.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Degradation {
    /// The highest of the limitations' levels.
    pub level: Level,
    /// Each text once, in order.
    pub limitations: Vec<String>,
}

impl Degradation {
    /// Adds a limitation, unless its text is there already.
    pub fn add(&mut self, limitation: &Limitation) {
        self.level = self.level.max(limitation.level);
        if !self.limitations.contains(&limitation.text) {
            self.limitations.push(limitation.text.clone());
        }
    }
}
