//! Step 1: what is asked, and what there is to answer it from.

use questline_core::context::StepContext;
use questline_core::degradation::Level;
use questline_core::event::EventKind;
use questline_core::outcome::{Cause, Failure};
use questline_core::plan::Intent;
use questline_core::request::RunRequest;
use questline_core::skill::Skill;
use questline_core::watch::is_own_role;
use questline_messages::{Language, Text, language, messages};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::inputs::{Question, require};
use crate::manifest::Manifest;
use crate::names::REQUIREMENTS;

messages!(mod text = "requirements");

/// What is asked. A pack's own first step can flatten it into its output.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "StandardRequirements")]
#[non_exhaustive]
pub struct Requirements {
    /// The title, the input `game`, or else the first file's name.
    #[schemars(length(min = 1))]
    pub object: String,
    /// The input `scope`, or else the question.
    pub scope: String,
    /// The input `timeframe`.
    pub timeframe: String,
    /// The role of each file, and the name of each input.
    pub available_inputs: Vec<String>,
    /// The input `audience`.
    pub target_audience: String,
    /// The report's language.
    pub language: Language,
    /// The part of the analysis that leads the report, or `combined`.
    pub analysis_type: String,
    /// Why the planner chose this pack, intent and analysis type.
    pub reasoning: Vec<String>,
}

/// What [`Requirements`] hold where the user stated nothing.
#[derive(Debug, Clone, Copy)]
pub struct Unstated {
    /// With no title and no file.
    pub object: Text,
    /// With no input `timeframe`.
    pub timeframe: Text,
    /// With no input `audience`.
    pub audience: Text,
}

impl Requirements {
    /// Checks the files against the manifest, and reads the request.
    pub fn gather(
        context: &mut StepContext,
        manifest: &Manifest,
        question: Question,
        unstated: Unstated,
    ) -> Result<Self, Failure> {
        let spec = &context.run().spec;
        let request = &spec.request;
        let language = question.language.unwrap_or_default();
        context.emit(EventKind::LanguageDetected { language });
        refuse_unread_files(request, manifest)?;

        let stated = |name: &str| {
            request.inputs.get(name).map(as_text).filter(|text| !text.trim().is_empty())
        };
        let stated_or =
            |name, default: Text| stated(name).unwrap_or_else(|| default.get(language).to_owned());
        let first_file =
            request.files.first().map(|file| file.name.trim_end_matches('/').to_owned());
        let names = [request.title.clone(), stated("game"), first_file];
        let object = names.into_iter().flatten().find(|name| !name.trim().is_empty());
        let roles = request.files.iter().map(|file| &file.role).filter(|role| !is_own_role(role));
        Ok(Self {
            object: object.unwrap_or_else(|| unstated.object.get(language).to_owned()),
            scope: stated("scope").unwrap_or(question.query),
            timeframe: stated_or("timeframe", unstated.timeframe),
            available_inputs: roles.chain(request.inputs.keys()).cloned().collect(),
            target_audience: stated_or("audience", unstated.audience),
            language,
            analysis_type: spec.decision.analysis_type.clone(),
            reasoning: spec.decision.reasoning.clone(),
        })
    }

    /// The first step's gate.
    pub fn gate(&self) -> Result<(), String> {
        require(!self.object.trim().is_empty(), "the object is not named")
    }
}

fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_text).collect::<Vec<_>>().join(", "),
        _ => value.to_string(),
    }
}

/// A second file in a role that takes one would go unread.
fn refuse_unread_files(request: &RunRequest, manifest: &Manifest) -> Result<(), Failure> {
    for role in manifest.intake.files.iter().filter(|role| !role.many) {
        if request.files.iter().filter(|file| file.role == role.name).count() > 1 {
            let problem =
                format!("a run takes one `{}` file; join them, or run a batch", role.name);
            return Err(Failure::new(Cause::BadInput, problem));
        }
    }
    Ok(())
}

/// Notes the `degraded` intent. Being offline is normal, and takes nothing from a run that has data.
pub fn declare_local_only(context: &mut StepContext, has_data: bool) {
    let spec = &context.run().spec;
    if spec.decision.intent != Intent::Degraded {
        return;
    }
    let words = language::words(&spec.request.query);
    let is_asked =
        text::ASKS_FOR_LESS.all().iter().any(|phrase| language::mentions(&words, phrase));
    let level = if is_asked || !has_data { Level::KnowledgeOnly } else { Level::Full };
    context.limit(level, text::LOCAL_ONLY.get(context.language()));
}

pub(crate) struct GatherRequirements(pub Manifest);

impl Skill for GatherRequirements {
    type Input = Question;
    type Output = Requirements;

    const NAME: &'static str = REQUIREMENTS;
    const DESCRIPTION: &'static str =
        "Settles the object, scope, timeframe, inputs, audience and language.";
    const GATE: &'static str = "The object is confirmed.";

    fn run(&self, context: &mut StepContext, question: Question) -> Result<Requirements, Failure> {
        let request = &context.run().spec.request;
        let unstated = Unstated {
            object: text::UNNAMED,
            timeframe: text::NOT_STATED,
            audience: text::NOT_STATED,
        };
        let requirements = Requirements::gather(context, &self.0, question, unstated)?;
        if let Some(role) = self.0.intake.files.first().filter(|_| request.files.is_empty()) {
            context.limit(
                Level::MissingInput,
                text::NoFile { role: &role.name }.text(context.language()),
            );
        }
        let is_declared = |name: &str| {
            ["game", "scope", "timeframe", "audience"].contains(&name)
                || self.0.intake.inputs.iter().any(|input| input.name == name)
        };
        for name in request.inputs.keys().filter(|name| !is_declared(name)) {
            context.limit(Level::Partial, text::UnusedInput { name }.text(context.language()));
        }
        declare_local_only(context, !request.files.is_empty());
        Ok(requirements)
    }

    fn gate(&self, requirements: &Requirements) -> Result<(), String> {
        requirements.gate()
    }
}
