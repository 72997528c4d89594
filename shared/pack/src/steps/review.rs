//! Step 6: hands the earlier outputs to the pack's report.

use questline_core::budget::ContextMode;
use questline_core::context::StepContext;
use questline_core::manifest::GateManifest;
use questline_core::outcome::Failure;
use questline_core::skill::Skill;
use questline_report::Review;
use serde_json::Value;

use super::inputs::{Subject, require};
use crate::material::Material;
use crate::names::{ADVISOR, ANALYSIS, EVIDENCE, KNOWLEDGE, REQUIREMENTS, REVIEW};

type Write = dyn Fn(&mut StepContext, &Material) -> Result<Review, Failure> + Send + Sync;

pub(crate) struct QualityReview {
    pub write: Box<Write>,
    pub gates: Vec<GateManifest>,
}

impl Skill for QualityReview {
    type Input = Subject;
    type Output = Review;

    const NAME: &'static str = REVIEW;
    const DESCRIPTION: &'static str =
        "Checks and mends the report with gates U1 to U6 and the pack's own, and writes it.";
    const GATE: &'static str = "Every gate has been applied.";

    fn run(&self, context: &mut StepContext, subject: Subject) -> Result<Review, Failure> {
        let run = context.run();
        // When the context budget runs low, the report quotes the shortened notes.
        let shortened: Option<Value> = match run.state.mode {
            ContextMode::Full => None,
            _ => context.output(KNOWLEDGE)?,
        };
        let mut outputs = Vec::new();
        for step in [REQUIREMENTS, EVIDENCE, ANALYSIS, KNOWLEDGE, ADVISOR] {
            let shortened = shortened.as_ref().filter(|_| step == KNOWLEDGE);
            outputs.push((step, shortened.or(context.whole_output(step))));
        }
        (self.write)(context, &Material { object: &subject.object, run, outputs })
    }

    fn gate(&self, review: &Review) -> Result<(), String> {
        let is_applied =
            |declared: &GateManifest| review.gates.iter().any(|gate| gate.id == declared.id);
        require(self.gates.iter().all(is_applied), "a gate was not applied")
    }
}
