//! Step 1: what is asked, and what there is to answer it from.

use questline_core::context::StepContext;
use questline_core::degradation::Level;
use questline_core::outcome::Failure;
use questline_core::skill::Skill;
use questline_messages::messages;
use questline_pack::names::REQUIREMENTS;
use questline_pack::{Manifest, Question, Requirements, Unstated, declare_local_only};

use crate::names::MATCHES;
use crate::settings::Settings;
use crate::stated::{self, AuditRequirements};

messages!(mod text = "requirements");

pub(crate) struct GatherRequirements {
    pub manifest: Manifest,
}

impl Skill for GatherRequirements {
    type Input = Question;
    type Output = AuditRequirements;

    const NAME: &'static str = REQUIREMENTS;
    const DESCRIPTION: &'static str = "Settles the object, scope, timeframe, inputs, audience and language, and checks the settings.";
    const GATE: &'static str = "The object is confirmed.";

    fn run(&self, context: &mut StepContext, question: Question) -> Result<Self::Output, Failure> {
        let request = &context.run().spec.request;
        let language = context.language();
        let unstated = Unstated {
            object: text::UNNAMED,
            timeframe: text::NOT_STATED,
            audience: text::AUDIENCE,
        };
        let mut standard = Requirements::gather(context, &self.manifest, question, unstated)?;
        // Bad settings are refused before any file is read.
        Settings::of(context)?;
        let stated = stated::list(&request.inputs)?;

        let has_log = request.files.iter().any(|file| file.role == MATCHES);
        if has_log {
            standard.timeframe = text::WHOLE_LOG.get(language).to_owned();
        } else {
            context.limit(Level::MissingInput, text::NO_LOG.get(language));
        }
        declare_local_only(context, has_log);
        Ok(AuditRequirements { standard, stated })
    }

    fn gate(&self, requirements: &AuditRequirements) -> Result<(), String> {
        requirements.standard.gate()
    }
}
