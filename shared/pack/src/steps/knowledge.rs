//! Step 4: published work on the run's topics, and the topics on which there is none.

use questline_core::context::StepContext;
use questline_core::outcome::Failure;
use questline_core::skill::Skill;
use questline_knowledge::{Coverage, Found, Hit, Note, Source};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::inputs::{Subject, require};
use crate::manifest::Manifest;
use crate::names::KNOWLEDGE;
use crate::services::Services;

/// What the knowledge base has on some topics. A pack's own fourth step keeps the names `citations` and `notes`.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Literature {
    /// The sources that the notes rest on, then the further reading.
    pub citations: Vec<Source>,
    /// The ids of the citations that no note rests on.
    pub further_reading: Vec<String>,
    /// Topics that no source covers.
    pub gaps: Vec<String>,
    /// How many of the topics are covered.
    pub coverage: Coverage,
    /// The pack's notes on the topics.
    pub notes: Vec<Note>,
    /// What the search found, with each source's relevance.
    #[serde(skip)]
    pub hits: Vec<Hit>,
}

impl Literature {
    /// How many sources are listed beyond those that the notes rest on.
    pub const FURTHER_READING: usize = 3;

    /// Searches for `depth` sources on these topics, and tells the crawler of the gaps.
    pub fn find(
        context: &mut StepContext,
        services: &Services,
        topics: &[&str],
        depth: usize,
    ) -> Result<Self, Failure> {
        let pack = &context.run().spec.decision.pack;
        let knowledge = services.knowledge_base.of_run(context)?;
        let query = json!({"keywords": topics, "pack": pack, "limit": depth, "version": knowledge.version()});
        let Found { citations: hits, gaps, coverage } =
            context.call_tool("knowledge_query", &query)?;
        context.flag_gaps(&gaps);

        let notes = knowledge.notes(pack, topics, context.language());
        let mut citations = knowledge.sources_of(&notes);
        let best_hits = &hits[..hits.len().min(citations.len() + Self::FURTHER_READING)];
        let further = knowledge.further_reading(pack, topics, best_hits, &citations);
        let further_reading = further.iter().map(|source| source.id.clone()).collect();
        citations.extend(further);
        Ok(Self { citations, further_reading, gaps, coverage, notes, hits })
    }

    /// The fourth step's gate.
    pub fn gate(coverage: Coverage) -> Result<(), String> {
        require(coverage != Coverage::Weak, "the knowledge base covers half of the topics or fewer")
    }
}

pub(crate) struct KnowledgeUpdater(pub Manifest, pub Services);

impl Skill for KnowledgeUpdater {
    type Input = Subject;
    type Output = Literature;

    const NAME: &'static str = KNOWLEDGE;
    const DESCRIPTION: &'static str =
        "Finds published work on the pack's topics, and names the gaps.";
    const TOOLS: &'static [&'static str] = &["knowledge_query"];
    const GATE: &'static str =
        "Where the knowledge base has work on the pack's topics, coverage is not weak.";

    fn run(&self, context: &mut StepContext, _: Subject) -> Result<Literature, Failure> {
        let own_name = [self.0.pack.name];
        let topics = if self.0.method_topics.is_empty() { &own_name } else { self.0.method_topics };
        Literature::find(context, &self.1, topics, Literature::FURTHER_READING)
    }

    fn gate(&self, literature: &Literature) -> Result<(), String> {
        if literature.citations.is_empty() { Ok(()) } else { Literature::gate(literature.coverage) }
    }
}
