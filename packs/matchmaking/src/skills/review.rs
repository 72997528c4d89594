//! Step 6: composes the report, puts it through the gates, and writes it.

use questline_core::budget::ContextMode;
use questline_core::context::StepContext;
use questline_core::gate::Gate;
use questline_core::outcome::Failure;
use questline_core::skill::Skill;
use questline_pack::steps::Subject;
use questline_report::{Cursor, Draft, Review, publish};
use serde_json::Value;

use super::{ADVISOR, ANALYSIS, EVIDENCE, KNOWLEDGE, REQUIREMENTS, REVIEW, require};
use crate::report::{GATES, Material};

pub(super) struct QualityReview;

impl Skill for QualityReview {
    type Input = Subject;
    type Output = Review;

    const NAME: &'static str = REVIEW;
    const DESCRIPTION: &'static str =
        "Checks and mends the report with gates U1 to U6 and G1 to G4, and writes it.";
    const GATE: &'static str = "Every gate has been applied.";

    fn run(&self, context: &mut StepContext, subject: Subject) -> Result<Review, Failure> {
        let run = context.run();
        let shortened: Option<Value> = match run.state.mode {
            ContextMode::Full => None,
            _ => context.output(KNOWLEDGE)?,
        };
        let knowledge = shortened.as_ref().or(context.whole_output(KNOWLEDGE));
        let material = Material {
            object: subject.object,
            run,
            requirements: Cursor::of(context, REQUIREMENTS),
            evidence: Cursor::of(context, EVIDENCE),
            analysis: Cursor::of(context, ANALYSIS),
            knowledge: Cursor::new(KNOWLEDGE, knowledge, context.language()),
            advisor: Cursor::of(context, ADVISOR),
            conclusion: context.output(ADVISOR)?,
        };
        let gates = GATES.each_ref().map(|gate| gate as &dyn Gate<Draft>);
        publish(context, material.draft(), &gates, |_| material.summary())
    }

    fn gate(&self, review: &Review) -> Result<(), String> {
        let is_applied = |id| review.gates.iter().any(|gate| gate.id == id);
        require(GATES.iter().all(|gate| is_applied(gate.id)), "a gate was not applied")
    }
}
