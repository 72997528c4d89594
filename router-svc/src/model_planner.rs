//! Lets a language model read the question, within what the keyword planner may choose.

use std::sync::Arc;
use std::time::Duration;

use questline_core::degradation::{Level, Limitation};
use questline_core::manifest::PackManifest;
use questline_core::plan::{Decision, Intent, PlanError, Planner};
use questline_core::request::RunRequest;
use questline_net::llm::{Asked, Llm};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::planner::{COMBINED, KeywordPlanner, text};

/// A client waits for its submission's answer only so long.
const TIME_LIMIT: Duration = Duration::from_secs(15);
const TASK: &str = "Route a question about a game. Choose its pack and one of that pack's analysis types. Choose its intent: \
    compare, to set things side by side; risk, to lead with risks; explain, to show the working; and otherwise standard.";

/// Asks a language model for the pack, intent and analysis. Keywords decide when it fails.
pub struct ModelPlanner(pub Arc<Llm>);

#[derive(Deserialize, JsonSchema)]
struct Route {
    pack: String,
    #[schemars(with = "String", extend("enum" = ["standard", "compare", "risk", "explain"]))]
    intent: Intent,
    analysis_type: String,
}

fn analysis_types(pack: &PackManifest) -> Vec<&'static str> {
    pack.analysis_types.iter().map(|kind| kind.name).chain([COMBINED]).collect()
}

fn describe(pack: &PackManifest) -> serde_json::Value {
    json!({"pack": pack.name, "about": pack.description, "analysis_types": analysis_types(pack)})
}

/// Refuses a route that is not among those offered.
fn checked(route: Route, offered: &[&PackManifest]) -> Result<Route, String> {
    let pack = offered.iter().find(|pack| pack.name == route.pack);
    if pack.is_some_and(|pack| analysis_types(pack).contains(&&*route.analysis_type)) {
        return Ok(route);
    }
    Err("it chose no route that exists".to_owned())
}

impl Planner for ModelPlanner {
    fn plan(&self, request: &RunRequest, packs: &[PackManifest]) -> Result<Decision, PlanError> {
        let by_rule = KeywordPlanner.plan(request, packs)?;
        if by_rule.intent == Intent::Degraded {
            return Ok(by_rule);
        }
        let is_pack_fixed =
            request.pack.is_some() || !request.files.is_empty() || !request.settings.is_empty();
        let offered: Vec<_> =
            packs.iter().filter(|pack| !is_pack_fixed || pack.name == by_rule.pack).collect();
        let choices: Vec<_> = offered.iter().map(|pack| describe(pack)).collect();
        let data = json!({"question": request.query, "packs": choices});
        let Asked { answer, used } = self.0.ask::<Route>(TASK, &data, 0, TIME_LIMIT);
        let language = by_rule.language;
        let decision = match answer.and_then(|route| checked(route, &offered)) {
            Ok(Route { pack, intent, analysis_type }) => {
                let with_pack = RunRequest { pack: Some(pack), ..request.clone() };
                let of_pack = KeywordPlanner.plan(&with_pack, packs)?;
                let reasoning = vec![text::MODEL_CHOSE.get(language).to_owned()];
                Decision { intent, analysis_type, reasoning, ..of_pack }
            }
            Err(why) => {
                let text = text::ModelFailed { why: &why }.text(language);
                Decision { limitation: Some(Limitation { level: Level::Partial, text }), ..by_rule }
            }
        };
        Ok(Decision { llm: Some(used), ..decision })
    }

    fn blocks(&self) -> bool {
        true
    }
}
