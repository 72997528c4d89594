//! A language model's plain summary of the advice.

use questline_core::context::StepContext;
use questline_core::plan::ModelUse;
use questline_net::llm::{Llm, check_wording};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Conclusion;
use crate::manifest::VERDICTS;

#[derive(Deserialize, JsonSchema)]
struct Wording {
    #[schemars(length(min = 20, max = 900))]
    summary: String,
}

/// The model sees the verdict's reason and the actions' titles and effects. None of those holds text from the log.
pub(super) fn summarise(
    llm: &Llm,
    context: &mut StepContext,
    conclusion: &Conclusion,
) -> (Option<String>, Option<ModelUse>) {
    let actions = conclusion
        .actions
        .iter()
        .map(|action| json!({"action": action.title, "effect": action.expected_effect.text}));
    let (verdict, language) = (json!(conclusion.verdict), context.language());
    let data = json!({
        "language": language.pick("English", "Vietnamese"),
        "verdict": verdict,
        "reason": conclusion.reason.text,
        "actions": actions.collect::<Vec<_>>(),
    });
    let task = context.prompt();
    llm.help(context, task, &data, |Wording { summary }| {
        check_wording(&summary, &data.to_string(), language)?;
        let lower = summary.to_lowercase();
        let names = |other: &&str| {
            lower.contains(
                other
                    .to_lowercase()
                    .trim_end_matches(" matchmaking")
                    .trim_end_matches(" (queue-time)"),
            )
        };
        match VERDICTS.iter().filter(|other| verdict != **other).any(names) {
            true => Err("it names another verdict".to_owned()),
            false => Ok(summary),
        }
    })
}
