//! The inputs and the gate helper that most steps share.

use questline_messages::Language;
use schemars::JsonSchema;
use serde::Deserialize;

/// The first step's input.
#[derive(Deserialize, JsonSchema)]
pub struct Question {
    /// What the user asked.
    pub query: String,
    /// The report's language.
    pub language: Option<Language>,
}

/// The input of a step that needs only to know what the report is about.
#[derive(Deserialize, JsonSchema)]
pub struct Subject {
    /// The title, or else the name of a file.
    pub object: String,
    /// The report's language.
    pub language: Option<Language>,
}

/// For a skill's gate.
pub fn require(holds: bool, problem: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.to_owned()) }
}
