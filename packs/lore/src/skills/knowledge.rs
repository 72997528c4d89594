//! Step 4: published work on the question's kind of evidence, and the topics on which there is none.

use std::sync::Arc;

use questline_core::context::StepContext;
use questline_core::outcome::Failure;
use questline_core::skill::Skill;
use questline_knowledge::{Coverage, Found, KnowledgeBase, Note, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{KNOWLEDGE, require};
use crate::manifest::PACK;

/// Enough to score every source that a note rests on.
const SEARCH_DEPTH: usize = 100;
const FURTHER_READING: usize = 3;

pub(super) struct KnowledgeUpdater(pub Arc<KnowledgeBase>);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Topics {
    keywords: Vec<String>,
    object: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct KnowledgeEvidence {
    object: Option<String>,
    citations: Vec<Citation>,
    knowledge_gaps: Vec<String>,
    /// The ids of the best matching works that no note rests on.
    gap_fill_finds: Vec<String>,
    evidence_coverage: Coverage,
    notes: Vec<Note>,
}

#[derive(Serialize, JsonSchema)]
struct Citation {
    #[serde(flatten)]
    source: Source,
    subcategory: String,
    /// Comparable only within this run.
    relevance: f64,
    /// Empty when the knowledge base has no summary of the work.
    key_finding: String,
    /// The advice of the note that rests on it. Empty for further reading.
    application: String,
}

impl Skill for KnowledgeUpdater {
    type Input = Topics;
    type Output = KnowledgeEvidence;

    const NAME: &'static str = KNOWLEDGE;
    const DESCRIPTION: &'static str =
        "Finds published work on canon, ciphers and the weighing of theories, and names the gaps.";
    const TOOLS: &'static [&'static str] = &["knowledge_query"];
    const GATE: &'static str = "Coverage is set, and is not weak.";

    fn run(&self, context: &mut StepContext, topics: Topics) -> Result<KnowledgeEvidence, Failure> {
        let keywords: Vec<_> = topics.keywords.iter().map(String::as_str).collect();
        let knowledge = self.0.of_run(context)?;
        let query = json!({"keywords": keywords, "pack": PACK, "limit": SEARCH_DEPTH, "version": knowledge.version()});
        let Found { citations: hits, gaps, coverage } =
            context.call_tool("knowledge_query", &query)?;
        context.flag_gaps(&gaps);
        let notes = knowledge.notes(PACK, &keywords, context.language());
        let used = knowledge.sources_of(&notes);
        let further = knowledge.further_reading(
            PACK,
            &keywords,
            &hits[..hits.len().min(used.len() + FURTHER_READING)],
            &used,
        );
        let cite = |source: &Source| Citation {
            subcategory: source.topics.first().cloned().unwrap_or_default(),
            relevance: hits
                .iter()
                .find(|hit| hit.source.id == source.id)
                .map_or(0.0, |hit| hit.relevance),
            key_finding: source.finding.clone().unwrap_or_default(),
            application: notes
                .iter()
                .find(|note| note.sources.contains(&source.id))
                .map(|note| note.advice.clone())
                .unwrap_or_default(),
            // This entry has its own fields of these names.
            source: Source {
                finding: None,
                subcategory: None,
                application: None,
                ..source.clone()
            },
        };
        Ok(KnowledgeEvidence {
            object: topics.object,
            citations: used.iter().chain(&further).map(cite).collect(),
            knowledge_gaps: gaps,
            gap_fill_finds: further.iter().map(|source| source.id.clone()).collect(),
            evidence_coverage: coverage,
            notes,
        })
    }

    fn gate(&self, evidence: &KnowledgeEvidence) -> Result<(), String> {
        require(
            evidence.evidence_coverage != Coverage::Weak,
            "the knowledge base covers half of the topics or fewer",
        )
    }
}
