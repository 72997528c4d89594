//! Step 4: the sources that the findings call for, and the topics on which there are none.

use questline_core::context::StepContext;
use questline_core::outcome::Failure;
use questline_core::skill::Skill;
use questline_core::state::Run;
use questline_messages::language;
use questline_pack::names::{ANALYSIS, KNOWLEDGE};
use questline_pack::{Literature, Services};
use questline_report::Cursor;

use crate::advice::{self, Advice};
use crate::findings::Findings;
use crate::report::Part;

/// Topics of the knowledge base that are looked up when the question names them.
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

pub(crate) struct KnowledgeUpdater {
    pub services: Services,
}

impl Skill for KnowledgeUpdater {
    type Input = Findings;
    type Output = Literature;

    const NAME: &'static str = KNOWLEDGE;
    const DESCRIPTION: &'static str =
        "Finds the sources that the findings call for, and names the gaps.";
    const TOOLS: &'static [&'static str] = &["knowledge_query"];
    const GATE: &'static str = "Coverage is set, and is not weak.";

    fn run(&self, context: &mut StepContext, findings: Findings) -> Result<Literature, Failure> {
        let advice = advice::on(&findings, &Cursor::of(context, ANALYSIS));
        let topics = topics(context.run(), &findings, &advice);
        Literature::find(context, &self.services, &topics, Literature::FURTHER_READING)
    }

    fn gate(&self, literature: &Literature) -> Result<(), String> {
        Literature::gate(literature.coverage)
    }
}

/// Each topic once, the most important first.
fn topics<'a>(run: &Run, findings: &Findings, advice: &'a Advice) -> Vec<&'a str> {
    let mut topics = Vec::new();
    let is_design_review = findings.quality().is_none();
    for part in Part::in_order(&run.spec.decision.analysis_type) {
        // With nothing measured, published work is all that a section has.
        topics.extend(if is_design_review { part.topics() } else { &part.topics()[..1] });
    }
    topics.extend(advice.topics());
    let words = language::words(&run.spec.request.query);
    topics.extend(ASKED_TOPICS.into_iter().filter(|topic| language::mentions(&words, topic)));
    if findings.rating().is_some_and(|rating| rating.free_for_all_matches > 0) {
        topics.push("free-for-all");
    }
    let mut seen = std::collections::HashSet::new();
    topics.retain(|topic| seen.insert(*topic));
    topics
}
