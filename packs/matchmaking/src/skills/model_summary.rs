//! A language model's plain summary of the advice.

use questline_core::context::StepContext;
use questline_core::plan::ModelUse;
use questline_messages::language;
use questline_net::llm::{Llm, check_wording};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::advice::{Action, Conclusion};
use crate::names::VERDICTS;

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
    let language = context.language();
    let verdict = json!(conclusion.verdict);
    let in_brief =
        |action: &Action| json!({"action": action.title, "effect": action.expected_effect.text});
    let data = json!({
        "language": language::name_in_english(language),
        "verdict": verdict,
        "reason": conclusion.reason.text,
        "actions": conclusion.actions.iter().map(in_brief).collect::<Vec<_>>(),
    });
    let task = context.prompt();
    llm.help(context, task, &data, |Wording { summary }| {
        check_wording(&summary, &data.to_string(), language)?;
        let mut other_verdicts = VERDICTS.iter().filter(|other| verdict != **other);
        if other_verdicts.any(|other| names_verdict(&summary, other)) {
            return Err("it names another verdict".to_owned());
        }
        Ok(summary)
    })
}

/// "Optimal" or "conditional" alone is enough to name a verdict.
fn names_verdict(summary: &str, verdict: &str) -> bool {
    let name = verdict.to_lowercase();
    let short_name = name.trim_end_matches(" matchmaking").trim_end_matches(" (queue-time)");
    summary.to_lowercase().contains(short_name)
}
