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

use crate::KeywordPlanner;

/// A client waits for its submission's answer only so long.
const PATIENCE: Duration = Duration::from_secs(15);
const TASK: &str = "Route a question about a game. Choose its pack and one of that pack's analysis types. Choose its intent: \
    compare, to set things side by side; risk, to lead with risks; explain, to show the working; and otherwise standard.";

pub struct ModelPlanner(pub Arc<Llm>);

#[derive(Deserialize, JsonSchema)]
struct Route {
    pack: String,
    #[schemars(with = "String", extend("enum" = ["standard", "compare", "risk", "explain"]))]
    intent: Intent,
    analysis_type: String,
}

fn analysis_types(pack: &PackManifest) -> Vec<&'static str> {
    pack.analysis_types.iter().map(|kind| kind.name).chain(["combined"]).collect()
}

impl Planner for ModelPlanner {
    fn plan(&self, request: &RunRequest, packs: &[PackManifest]) -> Result<Decision, PlanError> {
        let by_rule = KeywordPlanner.plan(request, packs)?;
        if by_rule.intent == Intent::Degraded {
            return Ok(by_rule);
        }
        let is_pack_fixed =
            request.pack.is_some() || !request.files.is_empty() || !request.settings.is_empty();
        let open: Vec<_> =
            packs.iter().filter(|pack| !is_pack_fixed || pack.name == by_rule.pack).collect();
        let choices = open.iter().map(|pack| json!({"pack": pack.name, "about": pack.description, "analysis_types": analysis_types(pack)}));
        let data = json!({"question": request.query, "packs": choices.collect::<Vec<_>>()});
        let Asked { answer, used } = self.0.ask::<Route>(TASK, &data, 0, PATIENCE);
        let is_open = |route: &Route| {
            open.iter().any(|pack| {
                pack.name == route.pack && analysis_types(pack).contains(&&*route.analysis_type)
            })
        };
        let language = by_rule.language;
        let decision = match answer.and_then(|route| {
            Some(route).filter(is_open).ok_or("it chose no route that exists".to_owned())
        }) {
            Ok(Route { pack, intent, analysis_type }) => {
                let of_pack = KeywordPlanner
                    .plan(&RunRequest { pack: Some(pack), ..request.clone() }, packs)?;
                let said = language.pick(
                    "A language model chose the route from the question.",
                    "Một mô hình ngôn ngữ đã chọn hướng xử lý từ câu hỏi.",
                );
                Decision { intent, analysis_type, reasoning: vec![said.to_owned()], ..of_pack }
            }
            Err(why) => {
                let text = language.pick(
                    format!("The language model did not plan the route, so keywords did: {why}"),
                    format!("Mô hình ngôn ngữ không lập được kế hoạch nên đã dùng từ khóa: {why}"),
                );
                Decision { limitation: Some(Limitation { level: Level::Partial, text }), ..by_rule }
            }
        };
        Ok(Decision { llm: Some(used), ..decision })
    }

    fn blocks(&self) -> bool {
        true
    }
}
