//! The tools that every pack shares.

use std::sync::Arc;

use questline_core::request::Language;
use questline_core::tool::{Tool, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use questline_core::blocking;
use questline_knowledge::{Added, Found, KnowledgeBase, Provenance, Source};
use questline_messages::language;

pub(crate) struct KnowledgeAppend(pub Arc<KnowledgeBase>);

impl Tool for KnowledgeAppend {
    type Input = Source;
    type Output = Added;
    const NAME: &'static str = "knowledge_append";
    const DESCRIPTION: &'static str =
        "Adds an entry to the knowledge base for good, unless it is there already.";
    const DESTRUCTIVE: bool = true;

    fn call(&self, mut entry: Source) -> Result<Added, ToolError> {
        entry.found = Some(Provenance::now(Self::NAME));
        Ok(blocking::wait(self.0.add(&[entry]))?)
    }
}

pub(crate) struct KnowledgeQuery(pub Arc<KnowledgeBase>);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Query {
    keywords: Keywords,
    #[serde(default = "default_limit")]
    #[schemars(range(min = 1, max = 100))]
    limit: usize,
    /// Searches only this pack's sources.
    pack: Option<String>,
    /// A report's `knowledge_version`. The latest by default.
    version: Option<String>,
}

fn default_limit() -> usize {
    5
}

/// Words or phrases, as a list or separated by commas.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Keywords {
    List(Vec<String>),
    Text(String),
}

impl Tool for KnowledgeQuery {
    type Input = Query;
    type Output = Found;

    const NAME: &'static str = "knowledge_query";
    const DESCRIPTION: &'static str =
        "Ranks the knowledge base's sources by relevance, tier and age, and names the gaps.";

    fn call(&self, query: Query) -> Result<Found, ToolError> {
        const MAX_BYTES: usize = 10_000;
        let mut keywords: Vec<&str> = match &query.keywords {
            Keywords::List(list) => list.iter().map(|keyword| keyword.trim()).collect(),
            Keywords::Text(text) => text.split(',').map(str::trim).collect(),
        };
        keywords.retain(|keyword| !keyword.is_empty());
        if !(1..=MAX_BYTES).contains(&keywords.iter().map(|keyword| keyword.len()).sum()) {
            let problem = format!("give at least one keyword, and at most {MAX_BYTES} bytes");
            return Err(ToolError::Invalid(format!(
                "tool[knowledge_query].input.keywords: {problem}"
            )));
        }
        let knowledge = match &query.version {
            Some(version) => self.0.blocking_at(version)?,
            None => blocking::wait(self.0.latest())?,
        };
        Ok(knowledge.search(&keywords, query.pack.as_deref(), query.limit))
    }
}

pub(crate) struct LanguageDetect;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Text {
    text: String,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Detected {
    language: Language,
}

impl Tool for LanguageDetect {
    type Input = Text;
    type Output = Detected;

    const NAME: &'static str = "language_detect";
    const DESCRIPTION: &'static str = "Tells English from Vietnamese, with or without diacritics.";

    fn call(&self, input: Text) -> Result<Detected, ToolError> {
        Ok(Detected { language: language::detect(&input.text) })
    }
}
