//! How far a run fell short of a full analysis, and why.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Stands wherever the input gives no figure.
pub const DATA_UNAVAILABLE: &str = "DATA UNAVAILABLE";

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(into = "u8", try_from = "u8")]
pub enum Level {
    #[default]
    Full,
    Partial,
    KnowledgeOnly,
    MissingInput,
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
    pub level: Level,
    pub text: String,
}

/// The highest level reached, and every limitation.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Degradation {
    pub level: Level,
    pub limitations: Vec<String>,
}

impl Degradation {
    pub fn add(&mut self, limitation: &Limitation) {
        self.level = self.level.max(limitation.level);
        if !self.limitations.contains(&limitation.text) {
            self.limitations.push(limitation.text.clone());
        }
    }
}
