//! Step 4: published work on the question's kind of evidence, and the topics on which there is none.

use questline_core::context::StepContext;
use questline_core::outcome::Failure;
use questline_core::skill::Skill;
use questline_knowledge::{Coverage, Note, Source};
use questline_pack::names::KNOWLEDGE;
use questline_pack::{Literature, Services};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Enough to score every source that a note rests on.
const SEARCH_DEPTH: usize = 100;

pub(crate) struct KnowledgeUpdater(pub Services);

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Topics {
    keywords: Vec<String>,
    object: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct KnowledgeEvidence {
    object: Option<String>,
    citations: Vec<Citation>,
    pub knowledge_gaps: Vec<String>,
    /// The ids of the best matching works that no note rests on.
    pub gap_fill_finds: Vec<String>,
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
        let literature = Literature::find(context, &self.0, &keywords, SEARCH_DEPTH)?;
        Ok(KnowledgeEvidence {
            object: topics.object,
            citations: literature
                .citations
                .iter()
                .map(|source| cite(source, &literature))
                .collect(),
            knowledge_gaps: literature.gaps,
            gap_fill_finds: literature.further_reading,
            evidence_coverage: literature.coverage,
            notes: literature.notes,
        })
    }

    fn gate(&self, evidence: &KnowledgeEvidence) -> Result<(), String> {
        Literature::gate(evidence.evidence_coverage)
    }
}

fn cite(source: &Source, literature: &Literature) -> Citation {
    let hit = literature.hits.iter().find(|hit| hit.source.id == source.id);
    let note = literature.notes.iter().find(|note| note.sources.contains(&source.id));
    Citation {
        subcategory: source.topics.first().cloned().unwrap_or_default(),
        relevance: hit.map_or(0.0, |hit| hit.relevance),
        key_finding: source.finding.clone().unwrap_or_default(),
        application: note.map(|note| note.advice.clone()).unwrap_or_default(),
        // A citation has its own fields of these names.
        source: Source { finding: None, subcategory: None, application: None, ..source.clone() },
    }
}
