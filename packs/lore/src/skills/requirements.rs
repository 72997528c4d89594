//! Step 1: what is asked, and what there is to answer it from.

use questline_ciphers::MAX_TEXT_CHARS;
use questline_core::context::StepContext;
use questline_core::degradation::Level;
use questline_core::outcome::{Cause, Failure};
use questline_core::request::{RunRequest, Values};
use questline_core::skill::Skill;
use questline_messages::messages;
use questline_pack::names::REQUIREMENTS;
use questline_pack::{Manifest, Question, Unstated, declare_local_only};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::uploads::{DRAFT, JQ, PRESET};
use crate::settings::{CIPHER, Settings};
use crate::tier::Tier;

messages!(mod text = "requirements");

pub(crate) const CIPHER_CANDIDATES: &str = "cipher_candidates";
pub(crate) const RIVALS: &str = "rivals";
pub(crate) const REVISION: &str = "revision";
const INPUTS: [&str; 8] =
    [CIPHER_CANDIDATES, RIVALS, REVISION, JQ, "game", "scope", "timeframe", "audience"];
const MOST_CIPHERS: usize = 50;
const MOST_RIVALS: usize = 8;
const LONGEST_RIVAL: usize = 1_000;

pub(crate) struct GatherRequirements(pub Manifest);

#[derive(Serialize, JsonSchema)]
pub(crate) struct Requirements {
    #[serde(flatten)]
    standard: questline_pack::Requirements,
    cipher_candidates: Vec<String>,
    /// Theories to test beside the question's.
    rivals: Vec<String>,
    /// The draft is a whole new version of the corpus.
    revision: bool,
    /// Topics for the knowledge step.
    keywords: Vec<&'static str>,
}

impl Skill for GatherRequirements {
    type Input = Question;
    type Output = Requirements;

    const NAME: &'static str = REQUIREMENTS;
    const DESCRIPTION: &'static str =
        "Settles the object, scope, inputs, audience and language, and checks the settings.";
    const GATE: &'static str = "The object is confirmed.";

    fn run(&self, context: &mut StepContext, question: Question) -> Result<Requirements, Failure> {
        let spec = &context.run().spec;
        let request = &spec.request;
        let unstated = Unstated {
            object: text::UNNAMED,
            timeframe: text::TIMEFRAME,
            audience: text::AUDIENCE,
        };
        let mut standard =
            questline_pack::Requirements::gather(context, &self.0, question, unstated)?;
        let files = request.files.iter().map(|file| format!("{}={}", file.role, file.name));
        standard.available_inputs = files.chain(request.inputs.keys().cloned()).collect();

        context.settings::<Settings>()?;
        let cipher_candidates =
            texts(&request.inputs, CIPHER_CANDIDATES, MOST_CIPHERS, MAX_TEXT_CHARS)?;
        let rivals = texts(&request.inputs, RIVALS, MOST_RIVALS, LONGEST_RIVAL)?;
        declare_limits(context);

        let has = |tier: Tier| request.files.iter().any(|file| file.role == tier.name());
        let mut keywords = vec!["competing-hypotheses", "canon", "interpretation"];
        for (topic, applies) in [
            (
                "cryptanalysis",
                !cipher_candidates.is_empty() || spec.decision.analysis_type == CIPHER,
            ),
            ("datamining", has(Tier::Datamined)),
            ("collective-solving", has(Tier::Community)),
            ("environmental-storytelling", request.files.is_empty()),
        ] {
            if applies {
                keywords.push(topic);
            }
        }
        Ok(Requirements {
            standard,
            cipher_candidates,
            rivals,
            revision: is_revision(request)?,
            keywords,
        })
    }

    fn gate(&self, requirements: &Requirements) -> Result<(), String> {
        requirements.standard.gate()
    }
}

fn is_revision(request: &RunRequest) -> Result<bool, Failure> {
    let has_draft = request.files.iter().any(|file| file.role == DRAFT);
    match request.inputs.get(REVISION).map(as_text).as_deref() {
        None | Some("false") => Ok(false),
        Some("true") if has_draft => Ok(true),
        Some("true") => {
            Err(Failure::new(Cause::BadInput, "`revision` needs the new version as a `draft` file"))
        }
        Some(_) => Err(Failure::new(Cause::BadInput, "`revision` is true or false")),
    }
}

fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// An input that is one text or a list of them.
fn texts(inputs: &Values, name: &str, most: usize, longest: usize) -> Result<Vec<String>, Failure> {
    let values = match inputs.get(name) {
        None | Some(Value::Null) => &[],
        Some(Value::Array(values)) => &values[..],
        Some(value) => std::slice::from_ref(value),
    };
    let texts: Vec<_> = values.iter().map(as_text).collect();
    let fits = |text: &String| !text.trim().is_empty() && text.chars().count() <= longest;
    let are_texts = values.iter().all(|value| value.is_string() || value.is_number());
    if are_texts && texts.len() <= most && texts.iter().all(fits) {
        return Ok(texts);
    }
    let problem = format!("`{name}` takes up to {most} texts, each of 1 to {longest} characters");
    Err(Failure::new(Cause::BadInput, problem))
}

fn declare_limits(context: &mut StepContext) {
    let request = &context.run().spec.request;
    let language = context.language();
    if request.files.iter().all(|file| file.role == DRAFT || file.role == PRESET) {
        context.limit(Level::MissingInput, text::NO_CORPUS.get(language));
    } else if request.files.iter().all(|file| file.role != Tier::Canon.name()) {
        context.limit(Level::Partial, text::NO_CANON.get(language));
    }
    let unused: Vec<_> =
        request.inputs.keys().map(String::as_str).filter(|name| !INPUTS.contains(name)).collect();
    if !unused.is_empty() {
        let limit = text::UnusedInputs { unused: &unused.join(", "), known: &INPUTS.join(", ") }
            .text(language);
        context.limit(Level::Partial, limit);
    }
    declare_local_only(context, !request.files.is_empty());
}
