//! The context budget: how much text a run's steps may hand on.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The part of the budget that a step spends from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// Requirements and evidence.
    Intake,
    /// Analysis, knowledge and advice.
    #[default]
    Analysis,
    /// The report.
    Review,
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
/// How much is shortened to stay within the budget.
#[serde(rename_all = "snake_case")]
pub enum ContextMode {
    /// Nothing is.
    #[default]
    Full,
    /// Background prose is shortened for later steps.
    Compressed,
    /// Also, the report leaves out its detail.
    SummaryOnly,
}

/// The tokens that a run's steps may hand on.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Budget {
    /// All steps together.
    pub max_tokens: u64,
    /// Steps 1 and 2.
    pub intake_tokens: u64,
    /// Steps 3 to 5.
    pub analysis_tokens: u64,
    /// Step 6.
    pub review_tokens: u64,
    /// The share of `max_tokens` left at which compression starts.
    pub compress_at: f64,
    /// The share of `max_tokens` left at which reports become summaries.
    pub summary_only_at: f64,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            max_tokens: 180_000,
            intake_tokens: 30_000,
            analysis_tokens: 120_000,
            review_tokens: 30_000,
            compress_at: 0.5,
            summary_only_at: 0.2,
        }
    }
}

impl Budget {
    /// The mode called for once steps have spent these tokens. A phase over its allowance starts compression too.
    pub fn mode(&self, spent: &[(Phase, u64)]) -> ContextMode {
        let total: u64 = spent.iter().map(|(_, tokens)| tokens).sum();
        let left = self.max_tokens.saturating_sub(total) as f64 / self.max_tokens.max(1) as f64;
        let is_over = |phase, allowance| {
            spent.iter().filter(|entry| entry.0 == phase).map(|entry| entry.1).sum::<u64>()
                > allowance
        };
        if left <= self.summary_only_at {
            ContextMode::SummaryOnly
        } else if left <= self.compress_at
            || is_over(Phase::Intake, self.intake_tokens)
            || is_over(Phase::Analysis, self.analysis_tokens)
            || is_over(Phase::Review, self.review_tokens)
        {
            ContextMode::Compressed
        } else {
            ContextMode::Full
        }
    }
}

/// A rough count of the tokens in a text.
pub fn estimate_tokens(text: &str) -> u64 {
    const CHARS_PER_TOKEN: u64 = 4;
    (text.chars().count() as u64).div_ceil(CHARS_PER_TOKEN)
}

/// Shortens the prose in the named fields to its first sentence and every sentence that holds a figure.
pub fn compress(value: &mut Value, background: &[&str]) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| compress(item, background)),
        Value::Object(fields) => {
            for (name, field) in fields {
                match field {
                    Value::String(prose) if background.contains(&name.as_str()) => {
                        *prose = shorten(prose)
                    }
                    _ => compress(field, background),
                }
            }
        }
        _ => {}
    }
}

fn shorten(prose: &str) -> String {
    let sentences = prose.split_inclusive(". ").enumerate();
    let kept =
        sentences.filter(|(index, sentence)| *index == 0 || sentence.chars().any(char::is_numeric));
    kept.map(|(_, sentence)| sentence).collect::<String>().trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn modes_start_at_half_and_a_fifth_left() {
        let mode =
            |tokens| Budget::default().mode(&[(Phase::Intake, 30_000), (Phase::Analysis, tokens)]);
        assert_eq!(mode(59_999), ContextMode::Full);
        assert_eq!(mode(60_000), ContextMode::Compressed);
        assert_eq!(mode(113_999), ContextMode::Compressed);
        assert_eq!(mode(114_000), ContextMode::SummaryOnly);
        assert_eq!(Budget::default().mode(&[(Phase::Intake, 30_001)]), ContextMode::Compressed);
    }

    #[test]
    fn compression_keeps_every_figure() {
        let prose = "Waits matter. They are felt keenly. The median is 12.5 s. That is short.";
        let mut output = json!({"docs": [{"note": prose, "share": 0.123456789}], "advice": prose});
        compress(&mut output, &["note"]);
        let note = "Waits matter. The median is 12.5 s.";
        assert_eq!(
            output,
            json!({"docs": [{"note": note, "share": 0.123456789}], "advice": prose})
        );
    }
}
