//! Step 1: what is asked, and what there is to answer it from.

use std::sync::Arc;

use questline_core::context::StepContext;
use questline_core::degradation::Level;
use questline_core::outcome::Failure;
use questline_core::skill::Skill;
use questline_messages::messages;
use questline_net::llm::Llm;
use questline_pack::names::REQUIREMENTS;
use questline_pack::{Manifest, Question, Requirements, Unstated, declare_local_only};
use serde_json::json;

use crate::names::MATCHES;
use crate::question::{Asked, Proposal, marked_days};
use crate::settings::Settings;
use crate::stated::{self, AuditRequirements};

messages!(mod text = "requirements");

pub(crate) struct GatherRequirements {
    pub manifest: Manifest,
    pub llm: Option<Arc<Llm>>,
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
        // Bad settings and flags are refused before any file is read.
        Settings::of(context)?;
        let asked = Asked::of(request)?;
        marked_days(&request.inputs)?;
        let stated = stated::list(&request.inputs)?;

        let has_log = request.files.iter().any(|file| file.role == MATCHES);
        if has_log {
            let has_dates = asked.flags.from.is_some() || asked.flags.to.is_some();
            let timeframe = if has_dates { text::CHOSEN_DAYS } else { text::WHOLE_LOG };
            standard.timeframe = timeframe.get(language).to_owned();
        } else {
            context.limit(Level::MissingInput, text::NO_LOG.get(language));
        }
        declare_local_only(context, has_log);

        // This step is never cached, and its output is in the key of the analysis, which is.
        let mut requirements = AuditRequirements { standard, stated, proposal: None, llm: None };
        if let Some(llm) = self.llm.as_ref().filter(|_| has_log && asked.has_unknown_words()) {
            let task = context.prompt();
            let data = json!({"question": request.query});
            let check = |proposal: Proposal| proposal.checked(&request.query);
            (requirements.proposal, requirements.llm) = llm.help(context, task, &data, check);
        }
        Ok(requirements)
    }

    fn gate(&self, requirements: &AuditRequirements) -> Result<(), String> {
        requirements.standard.gate()
    }
}
