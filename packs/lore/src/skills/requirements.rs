//! Step 1: what is asked, and what there is to answer it from.

use questline_ciphers::MAX_TEXT_CHARS;
use questline_core::context::StepContext;
use questline_core::degradation::Level;
use questline_core::event::EventKind;
use questline_core::outcome::{Cause, Failure};
use questline_core::request::{Language, Values};
use questline_core::skill::Skill;
use questline_pack::steps::{Question, declare_local_only};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::{REQUIREMENTS, require};
use crate::manifest::{CIPHER, Settings};
use crate::tier::Tier;

const INPUTS: [&str; 6] = ["cipher_candidates", "rivals", "game", "scope", "timeframe", "audience"];
const MOST_CIPHERS: usize = 50;
const MOST_RIVALS: usize = 8;
const LONGEST_RIVAL: usize = 1_000;

pub(super) struct GatherRequirements;

#[derive(Serialize, JsonSchema)]
pub(super) struct Requirements {
    #[schemars(length(min = 1))]
    object: String,
    scope: String,
    timeframe: String,
    available_inputs: Vec<String>,
    target_audience: String,
    language: Language,
    #[schemars(extend("enum" = ["combined", "cipher", "timeline", "entities"]))]
    analysis_type: String,
    cipher_candidates: Vec<String>,
    /// Theories to test beside the question's.
    rivals: Vec<String>,
    /// Topics for the knowledge step.
    keywords: Vec<&'static str>,
    /// Why the planner chose this pack, intent and analysis type.
    reasoning: Vec<String>,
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
        let (request, language) = (&spec.request, question.language.unwrap_or_default());
        context.emit(EventKind::LanguageDetected { language });
        context.settings::<Settings>()?;
        let cipher_candidates =
            texts(&request.inputs, "cipher_candidates", MOST_CIPHERS, MAX_TEXT_CHARS)?;
        let rivals = texts(&request.inputs, "rivals", MOST_RIVALS, LONGEST_RIVAL)?;
        declare_limits(context, &question.query);

        let has = |tier: Tier| request.files.iter().any(|file| file.role == tier.name());
        let has_ciphers = !cipher_candidates.is_empty() || spec.decision.analysis_type == CIPHER;
        let topics = [
            ("competing-hypotheses", true),
            ("canon", true),
            ("interpretation", true),
            ("cryptanalysis", has_ciphers),
            ("datamining", has(Tier::Datamined)),
            ("collective-solving", has(Tier::Community)),
            ("environmental-storytelling", request.files.is_empty()),
        ];
        let given =
            |name| request.inputs.get(name).map(as_text).filter(|text| !text.trim().is_empty());
        let or = |name, english: &str, vietnamese| {
            given(name).unwrap_or_else(|| language.pick(english, vietnamese).to_owned())
        };
        let title = request.title.clone().filter(|title| !title.trim().is_empty());
        let first_file =
            request.files.first().map(|file| file.name.trim_end_matches('/').to_owned());
        let object = title.or(given("game")).or(first_file).filter(|name| !name.trim().is_empty());
        let files = request.files.iter().map(|file| format!("{}={}", file.role, file.name));
        Ok(Requirements {
            object: object.unwrap_or_else(|| {
                language.pick("An unnamed game", "Trò chơi chưa nêu tên").to_owned()
            }),
            scope: given("scope").unwrap_or(question.query),
            timeframe: or("timeframe", "The whole corpus", "Toàn bộ kho văn bản"),
            available_inputs: files.chain(request.inputs.keys().cloned()).collect(),
            target_audience: or(
                "audience",
                "Theorycrafters, wiki editors and narrative teams",
                "Người xây dựng giả thuyết, biên tập viên wiki và nhóm cốt truyện",
            ),
            language,
            analysis_type: spec.decision.analysis_type.clone(),
            cipher_candidates,
            rivals,
            keywords: topics
                .into_iter()
                .filter_map(|(topic, applies)| applies.then_some(topic))
                .collect(),
            reasoning: spec.decision.reasoning.clone(),
        })
    }

    fn gate(&self, requirements: &Requirements) -> Result<(), String> {
        require(!requirements.object.trim().is_empty(), "the object is not named")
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

fn declare_limits(context: &mut StepContext, query: &str) {
    let (spec, language) = (&context.run().spec, context.language());
    let request = &spec.request;
    if request.files.is_empty() {
        let english = "No corpus was supplied, so nothing was checked against the game's text. Give one with --corpus.";
        let vietnamese = "Không có kho văn bản nên chưa đối chiếu được gì với trò chơi. Hãy cung cấp bằng --corpus.";
        context.limit(Level::MissingInput, language.pick(english, vietnamese));
    } else if request.files.iter().all(|file| file.role != Tier::Canon.name()) {
        let english = "No canon text was supplied, so nothing can be confirmed or contradicted.";
        let vietnamese = "Không có văn bản chính thống nên không thể xác nhận hay bác bỏ điều gì.";
        context.limit(Level::Partial, language.pick(english, vietnamese));
    }
    let unused: Vec<_> =
        request.inputs.keys().map(String::as_str).filter(|name| !INPUTS.contains(name)).collect();
    if !unused.is_empty() {
        let (unused, known) = (unused.join(", "), INPUTS.join(", "));
        let english = format!("These inputs were not used: {unused}. A dossier takes: {known}.");
        let vietnamese =
            format!("Các đầu vào sau không được dùng: {unused}. Hồ sơ chỉ nhận: {known}.");
        context.limit(Level::Partial, language.pick(english, vietnamese));
    }
    declare_local_only(context, query, !request.files.is_empty());
}
