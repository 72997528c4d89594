//! Step 1: what is asked, and what there is to answer it from.

use questline_core::context::StepContext;
use questline_core::degradation::Level;
use questline_core::event::EventKind;
use questline_core::outcome::{Cause, Failure};
use questline_core::request::{Language, RunRequest};
use questline_core::skill::Skill;
use questline_pack::steps::{Question, declare_local_only};
use schemars::JsonSchema;
use serde::Serialize;

use super::stated::{self, StatedValue};
use super::{REQUIREMENTS, require};
use crate::manifest::{MATCHES, TICKETS};
use crate::settings::Settings;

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
    #[schemars(extend("enum" = ["combined", "rating", "quality", "queue", "abuse"]))]
    analysis_type: String,
    /// The `--input` values. None of them is measured.
    stated: Vec<StatedValue>,
    /// Why the planner chose this pack, intent and analysis type.
    reasoning: Vec<String>,
}

impl Skill for GatherRequirements {
    type Input = Question;
    type Output = Requirements;

    const NAME: &'static str = REQUIREMENTS;
    const DESCRIPTION: &'static str = "Settles the object, scope, timeframe, inputs, audience and language, and checks the settings.";
    const GATE: &'static str = "The object is confirmed.";

    fn run(&self, context: &mut StepContext, question: Question) -> Result<Requirements, Failure> {
        let spec = &context.run().spec;
        let (request, language) = (&spec.request, question.language.unwrap_or_default());
        context.emit(EventKind::LanguageDetected { language });
        Settings::of(context)?;
        check_files(request)?;
        let stated = stated::list(&request.inputs)?;
        let log = request.files.iter().find(|file| file.role == MATCHES);
        declare_limits(context, &question.query, log.is_some());

        let given = |name: &str| {
            stated.iter().find(|value| value.name == name).map(|value| value.value.clone())
        };
        let or = |name, english: &str, vietnamese| {
            given(name).unwrap_or_else(|| language.pick(english, vietnamese).to_owned())
        };
        let named = [request.title.clone(), given("game"), log.map(|file| file.name.clone())];
        let object = named.into_iter().flatten().find(|name| !name.trim().is_empty());
        let files = request.files.iter().map(|file| file.role.clone());
        Ok(Requirements {
            object: object.unwrap_or_else(|| {
                language.pick("The matchmaking system", "Hệ thống ghép trận").to_owned()
            }),
            scope: given("scope").unwrap_or(question.query),
            timeframe: match log {
                Some(_) => language.pick("The whole log", "Toàn bộ nhật ký").to_owned(),
                None => or("timeframe", "Not stated", "Không nêu"),
            },
            available_inputs: files.chain(stated.iter().map(|value| value.name.clone())).collect(),
            target_audience: or(
                "audience",
                "Designers and analysts",
                "Nhà thiết kế và chuyên viên phân tích",
            ),
            language,
            analysis_type: spec.decision.analysis_type.clone(),
            reasoning: spec.decision.reasoning.clone(),
            stated,
        })
    }

    fn gate(&self, requirements: &Requirements) -> Result<(), String> {
        require(!requirements.object.trim().is_empty(), "the object is not named")
    }
}

/// A second file of one role would go unread.
fn check_files(request: &RunRequest) -> Result<(), Failure> {
    let count = |role: &str| request.files.iter().filter(|file| file.role == role).count();
    match [MATCHES, TICKETS].into_iter().find(|role| count(role) > 1) {
        Some(role) => {
            let problem = format!("an audit takes one `{role}` file; join them, or run a batch");
            Err(Failure::new(Cause::BadInput, problem))
        }
        None => Ok(()),
    }
}

fn declare_limits(context: &mut StepContext, query: &str, has_log: bool) {
    let language = context.language();
    if !has_log {
        let english = "No match log was supplied, so this is a design review: ratings, match quality and smurfs were not measured.";
        let vietnamese = "Không có nhật ký trận đấu nên đây là bản đánh giá thiết kế: xếp hạng, chất lượng trận và smurf chưa được đo.";
        context.limit(Level::MissingInput, language.pick(english, vietnamese));
    }
    declare_local_only(context, query, has_log);
}
