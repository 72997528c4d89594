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
    /// Input and output together, over all of a run's calls.
    pub run_tokens: u64,
    /// US dollars for a million tokens. With both at zero, the cost is reported as unknown.
    pub input_price: f64,
    /// US dollars for a million tokens of output.
    pub output_price: f64,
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
            run_tokens: 30_000,
            input_price: 0.0,
            output_price: 0.0,
        }
    }
}
