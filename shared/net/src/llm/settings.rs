//! What an operator may set for the language model.

use questline_core::seconds::Seconds;
use questline_core::secret::Secret;
use serde::{Deserialize, Serialize};

/// Whose request format to use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Provider {
    /// Anthropic's Messages API.
    Anthropic,
    /// OpenAI's Chat Completions API.
    Openai,
    /// Such as llama.cpp, vLLM or Ollama.
    OpenaiCompatible,
}

/// The section `llm` of the settings.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LlmSettings {
    /// A model may be called.
    pub enabled: bool,
    /// Told from the address and the keys when absent.
    pub provider: Option<Provider>,
    /// The provider's small model when absent.
    pub model: Option<String>,
    /// For a server of your own.
    pub base_url: Option<Secret>,
    /// The provider's usual variable when absent.
    pub api_key: Option<Secret>,
    /// The model also plans each run's route.
    pub plan: bool,
    /// For one call.
    pub timeout_seconds: Seconds,
    /// After a transient failure.
    pub max_retries: usize,
    /// For one answer.
    pub max_output_tokens: u64,
    /// Room for a model's thinking, which providers count against the same limit as its answer.
    pub thinking_tokens: u64,
    /// How hard a model thinks, in its provider's word, such as `low`.
    pub effort: Option<String>,
    /// Input and output together, over all of a run's calls.
    pub run_tokens: u64,
    /// The same, over all the calls of a cluster in one day, by UTC.
    pub day_tokens: u64,
    /// US dollars for those calls. It applies once a price is set.
    pub day_usd: f64,
    /// US dollars for a million tokens. With both at zero, the cost is reported as unknown.
    pub input_price: f64,
    /// US dollars for a million tokens of output.
    pub output_price: f64,
}

impl LlmSettings {
    /// The most tokens that one call may write.
    pub(super) fn output_limit(&self) -> u64 {
        self.max_output_tokens.saturating_add(self.thinking_tokens)
    }

    /// `None` when no price is set.
    pub(super) fn cost_usd(&self, input_tokens: u64, output_tokens: u64) -> Option<f64> {
        let input_cost = input_tokens as f64 * self.input_price;
        let output_cost = output_tokens as f64 * self.output_price;
        let has_prices = self.input_price + self.output_price > 0.0;
        has_prices.then_some((input_cost + output_cost) / 1e6)
    }
}

impl Default for LlmSettings {
    fn default() -> Self {
        Self {
            enabled: false,
            provider: None,
            model: None,
            base_url: None,
            api_key: None,
            plan: true,
            timeout_seconds: Seconds::new(60),
            max_retries: 2,
            max_output_tokens: 700,
            thinking_tokens: 3_000,
            effort: None,
            run_tokens: 30_000,
            day_tokens: 20_000_000,
            day_usd: 25.0,
            input_price: 0.0,
            output_price: 0.0,
        }
    }
}
