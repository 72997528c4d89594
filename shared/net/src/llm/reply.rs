//! What a provider answers: a completion, or an error.

use serde::Deserialize;
use serde_json::Value;

use crate::web::{Reply, WebError, one_line};

const MAX_MESSAGE_CHARS: usize = 300;
/// Parts of the providers' codes for an account that may spend no more.
const SPENT_BUDGET: [&str; 4] =
    ["insufficient_quota", "credit_balance", "spend_limit", "usage_limit"];

/// Anthropic's reply has `content`, and OpenAI's has `choices`.
#[derive(Deserialize)]
pub(super) struct Completion {
    #[serde(default)]
    content: Vec<Part>,
    stop_reason: Option<String>,
    #[serde(default)]
    choices: Vec<Choice>,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Choice {
    message: Part,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Part {
    #[serde(alias = "content")]
    text: Option<String>,
    refusal: Option<String>,
}

/// Some gateways send both providers' names, with zero under one of them.
#[derive(Deserialize)]
struct Usage {
    input_tokens: Option<u64>,
    prompt_tokens: Option<u64>,
    output_tokens: Option<u64>,
    completion_tokens: Option<u64>,
}

impl Completion {
    /// The tokens read and written, if the reply says.
    pub(super) fn tokens(&self) -> Option<(u64, u64)> {
        let usage = self.usage.as_ref()?;
        let input = usage.input_tokens.max(usage.prompt_tokens)?;
        Some((input, usage.output_tokens.max(usage.completion_tokens).unwrap_or_default()))
    }

    /// The first object, since models like to put a fence or a sentence around it.
    pub(super) fn json(&self) -> Result<Value, WebError> {
        let choice = self.choices.first();
        let parts = || self.content.iter().chain(choice.map(|choice| &choice.message));
        let ending =
            self.stop_reason.as_deref().or(choice.and_then(|c| c.finish_reason.as_deref()));
        let has_refusal =
            parts().any(|part| part.refusal.as_ref().is_some_and(|why| !why.is_empty()));
        if has_refusal || matches!(ending, Some("refusal" | "content_filter")) {
            return Err(WebError::Refused("it declined to answer".to_owned()));
        }
        let text: String = parts().filter_map(|part| part.text.as_deref()).collect();
        let from_brace = &text[text.find('{').unwrap_or_default()..];
        let first = serde_json::Deserializer::from_str(from_brace).into_iter().next();
        first.and_then(Result::ok).ok_or_else(|| without_json(ending))
    }
}

/// The same request would meet the same limit, and be paid for again.
fn without_json(ending: Option<&str>) -> WebError {
    let refused = |problem: &str| WebError::Refused(problem.to_owned());
    match ending {
        Some("max_tokens" | "length") => refused(
            "its answer was cut off at the limit on tokens; raise llm.thinking_tokens or lower llm.effort",
        ),
        Some("model_context_window_exceeded") => {
            refused("its answer was cut off by its context window")
        }
        _ => WebError::Transient("its answer was cut off, or is not JSON".to_owned(), None),
    }
}

/// The reply, if it is a success. Otherwise the provider's message is logged, and the error names its kind.
pub(super) fn successful(reply: Reply, key: Option<&str>) -> Result<Reply, WebError> {
    if reply.status.is_success() {
        return Ok(reply);
    }
    let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    let error = body.get("error").unwrap_or(&body);
    let message =
        without_keys(error["message"].as_str().or(error.as_str()).unwrap_or_default(), key);
    // The kind reaches a report, so it must be a plain identifier.
    let is_identifier = |kind: &&str| {
        (1..=60).contains(&kind.len()) && kind.bytes().all(|b| b.is_ascii_lowercase() || b == b'_')
    };
    let names = [&error["details"]["error_code"], &error["code"], &error["type"]];
    let kinds: Vec<_> = names.into_iter().filter_map(Value::as_str).filter(is_identifier).collect();
    let kind = kinds.first().copied();
    let status = reply.status.as_u16();
    tracing::warn!(status, kind, said = message, "the language model's provider refused a call");
    let Some(kind) = kind else { return reply.success() };
    reply.success().map_err(|error| match error {
        // A spent budget shares its status with a rate limit, but does not pass.
        WebError::Transient(problem, wait) if !kinds.iter().copied().any(is_spent_budget) => {
            WebError::Transient(format!("{problem} ({kind})"), wait)
        }
        error => WebError::Refused(format!("{error} ({kind})")),
    })
}

fn is_spent_budget(kind: &str) -> bool {
    SPENT_BUDGET.iter().any(|words| kind.contains(words))
}

/// A provider may repeat a wrong key, whole or in part.
fn without_keys(message: &str, key: Option<&str>) -> String {
    let key = key.map(str::trim).filter(|key| !key.is_empty());
    let holds_key = |word: &str| {
        word.contains("sk-") || word.contains("**") || key.is_some_and(|key| word.contains(key))
    };
    let words = message.split_whitespace().map(|word| if holds_key(word) { "[key]" } else { word });
    one_line(&words.collect::<Vec<_>>().join(" "), MAX_MESSAGE_CHARS)
}
