//! Step 4: the sources that the findings call for, and the topics on which there are none.

use std::sync::Arc;

use questline_core::context::StepContext;
use questline_core::outcome::Failure;
use questline_core::skill::Skill;
use questline_knowledge::{Coverage, Found, KnowledgeBase, Note, Source};
use questline_messages::language;
use questline_report::Cursor;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::{ANALYSIS, KNOWLEDGE, require};
use crate::advice::Advice;
use crate::findings::Findings;
use crate::manifest::PACK;
use crate::report::Part;

/// Sources beyond those that the notes rest on.
const FURTHER_READING: usize = 3;

/// Looked up when the question names them.
const ASKED_TOPICS: [&str; 12] = [
    "win trading",
    "boosting",
    "deranking",
    "backfill",
    "cheating",
    "toxicity",
    "churn",
    "latency",
    "crossplay",
    "role queue",
    "rating decay",
    "placement matches",
];

pub(super) struct KnowledgeUpdater(pub Arc<KnowledgeBase>);

#[derive(Serialize, JsonSchema)]
pub(super) struct KnowledgeEvidence {
    #[schemars(length(min = 1))]
    citations: Vec<Source>,
    /// The ids of the citations that no note rests on.
    further_reading: Vec<String>,
    /// Topics that the findings raise and no source covers.
    gaps: Vec<String>,
    coverage: Coverage,
    notes: Vec<Note>,
}

impl Skill for KnowledgeUpdater {
    type Input = Findings;
    type Output = KnowledgeEvidence;

    const NAME: &'static str = KNOWLEDGE;
    const DESCRIPTION: &'static str =
        "Finds the sources that the findings call for, and names the gaps.";
    const TOOLS: &'static [&'static str] = &["knowledge_query"];
    const GATE: &'static str = "Coverage is set, and is not weak.";

    fn run(
        &self,
        context: &mut StepContext,
        findings: Findings,
    ) -> Result<KnowledgeEvidence, Failure> {
        let advice = Advice::on(&findings, &Cursor::of(context, ANALYSIS));
        let is_design_review = findings.quality().is_none();
        let parts = Part::in_order(&context.run().spec.decision.analysis_type);
        let of_parts = parts.iter().flat_map(|part| {
            part.topics().iter().take(if is_design_review { usize::MAX } else { 1 })
        });
        let free_for_all = findings.rating().filter(|rating| rating.free_for_all_matches > 0);
        let (knowledge, words) =
            (self.0.of_run(context)?, language::words(&context.run().spec.request.query));
        let asked = ASKED_TOPICS.into_iter().filter(|topic| language::mentions(&words, topic));
        let mut topics = Vec::new();
        for topic in of_parts
            .copied()
            .chain(advice.topics())
            .chain(asked)
            .chain(free_for_all.map(|_| "free-for-all"))
        {
            if !topics.contains(&topic) {
                topics.push(topic);
            }
        }
        let query = json!({"keywords": topics, "pack": PACK, "limit": FURTHER_READING, "version": knowledge.version()});
        let Found { citations: best, gaps, coverage } =
            context.call_tool("knowledge_query", &query)?;
        context.flag_gaps(&gaps);
        let notes = knowledge.notes(PACK, &topics, context.language());
        let mut citations = knowledge.sources_of(&notes);
        let further = knowledge.further_reading(PACK, &topics, &best, &citations);
        let further_reading = further.iter().map(|source| source.id.clone()).collect();
        citations.extend(further);
        Ok(KnowledgeEvidence { citations, further_reading, gaps, coverage, notes })
    }

    fn gate(&self, evidence: &KnowledgeEvidence) -> Result<(), String> {
        require(
            evidence.coverage != Coverage::Weak,
            "the knowledge base covers half of the topics or fewer",
        )
    }
}
