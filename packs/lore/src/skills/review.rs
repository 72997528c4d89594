//! Step 6: composes the dossier, checks it against the corpus, and writes it.

use std::sync::Arc;

use questline_core::budget::ContextMode;
use questline_core::context::StepContext;
use questline_core::degradation::Level;
use questline_core::gate::Gate;
use questline_core::outcome::Failure;
use questline_core::skill::Skill;
use questline_pack::steps::Subject;
use questline_report::{Cursor, Draft, Review, publish};
use serde_json::Value;

use super::{
    ADVISOR, ANALYSIS, EVIDENCE, KNOWLEDGE, REQUIREMENTS, REVIEW, open_collection, require,
};
use crate::findings::Findings;
use crate::index::IndexCache;
use crate::report::{GATES, Material, Original};

pub(super) struct QualityReview(pub Arc<IndexCache>);

impl Skill for QualityReview {
    type Input = Subject;
    type Output = Review;

    const NAME: &'static str = REVIEW;
    const DESCRIPTION: &'static str =
        "Checks and mends the dossier with gates U1 to U6 and G1 to G4, and writes it.";
    const GATE: &'static str = "Every gate has been applied.";

    fn run(&self, context: &mut StepContext, subject: Subject) -> Result<Review, Failure> {
        let (run, language) = (context.run(), context.language());
        let findings: Findings = context.output(ANALYSIS)?.unwrap_or_default();
        // With nothing to check, the corpus stays shut: it may be what made core analysis fail.
        let has_quotes = !findings.evidence_trail.is_empty();
        let collection = has_quotes.then(|| open_collection(context, &self.0)).transpose()?;
        let originals =
            findings.evidence_trail.iter().map(|item| Original::of(item, collection.as_ref()?));
        let shortened: Option<Value> = match run.state.mode {
            ContextMode::Full => None,
            _ => context.output(KNOWLEDGE)?,
        };
        let conclusion = context.output(ADVISOR)?;
        let material = Material {
            object: &subject.object,
            run,
            requirements: Cursor::of(context, REQUIREMENTS),
            evidence: Cursor::of(context, EVIDENCE),
            analysis: Cursor::of(context, ANALYSIS),
            knowledge: Cursor::new(
                KNOWLEDGE,
                shortened.as_ref().or(context.whole_output(KNOWLEDGE)),
                language,
            ),
            advisor: Cursor::of(context, ADVISOR),
            findings: &findings,
            conclusion: Option::as_ref(&conclusion).filter(|_| run.can_give_verdict()),
            originals: originals.collect(),
            is_withheld: false,
        };
        let (draft, gates) = (material.draft(), GATES.each_ref().map(|gate| gate.on(&material)));
        for gate in &gates {
            if let Err(problem) = gate.check(&draft) {
                let english = format!("The verdict was withheld by gate {}: {problem}", gate.id());
                let vietnamese = format!("Kết luận bị giữ lại bởi cổng {}: {problem}", gate.id());
                context.limit(Level::Partial, language.pick(english, vietnamese));
            }
        }
        let gates = gates.each_ref().map(|gate| gate as &dyn Gate<Draft>);
        publish(context, draft, &gates, |draft| material.summary(&draft.document))
    }

    fn gate(&self, review: &Review) -> Result<(), String> {
        let is_applied = |id| review.gates.iter().any(|gate| gate.id == id);
        require(GATES.iter().all(|gate| is_applied(gate.id)), "a gate was not applied")
    }
}
