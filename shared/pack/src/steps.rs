//! What the packs' steps do alike.

use questline_core::context::StepContext;
use questline_core::degradation::Level;
use questline_core::plan::Intent;
use questline_core::request::Language;
use schemars::JsonSchema;
use serde::Deserialize;

use questline_messages::language;

/// Words that ask for a degraded run, as against those that only say that the network is down.
const ASKS_FOR_LESS: [&str; 5] =
    ["degraded", "local knowledge", "local only", "suy giam", "cuc bo"];

// The first step's input.
#[derive(Deserialize, JsonSchema)]
pub struct Question {
    pub query: String,
    pub language: Option<Language>,
}

// The last step's input.
#[derive(Deserialize, JsonSchema)]
pub struct Subject {
    pub object: String,
}

/// For a skill's gate.
pub fn require(holds: bool, problem: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.to_owned()) }
}

/// Notes the `degraded` intent. Being offline is normal, and takes nothing from a run that has data.
pub fn declare_local_only(context: &mut StepContext, query: &str, has_data: bool) {
    if context.run().spec.decision.intent != Intent::Degraded {
        return;
    }
    let words = language::words(query);
    let is_asked = ASKS_FOR_LESS.iter().any(|phrase| language::mentions(&words, phrase));
    let english = "As asked, only the supplied files and the local knowledge base were used.";
    let vietnamese = "Theo yêu cầu, chỉ dùng các tệp được cung cấp và cơ sở tri thức cục bộ.";
    let level = if is_asked || !has_data { Level::KnowledgeOnly } else { Level::Full };
    context.limit(level, context.language().pick(english, vietnamese));
}
