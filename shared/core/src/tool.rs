//! Tools: small typed functions that skills, scripts and agents call by name.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::degradation::Level;
use crate::registry_error::RegistryError;
use crate::schema::{self, Schema, Violation};

const FIRST_RETRY_DELAY: Duration = Duration::from_millis(20);
const LONGEST_RETRY_DELAY: Duration = Duration::from_secs(2);

/// A small typed function that is called by name.
pub trait Tool: Send + Sync + 'static {
    /// Checked against its schema before the call.
    type Input: DeserializeOwned + JsonSchema;
    /// Checked against its schema after the call.
    type Output: Serialize + JsonSchema;

    /// Unique among all tools.
    const NAME: &'static str;
    /// One sentence, for help and for agents.
    const DESCRIPTION: &'static str;
    /// Whether it is safe to call again after a transient failure.
    const RETRYABLE: bool = true;
    /// How many times a transient failure is tried again.
    const MAX_RETRIES: u32 = 2;
    /// It changes stored state, so agents get it only when allowed.
    const DESTRUCTIVE: bool = false;

    /// Does the work. It may block.
    fn call(&self, input: Self::Input) -> Result<Self::Output, ToolError>;
}

/// Why a call failed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ToolError {
    /// The input is wrong.
    #[error("{0}")]
    Invalid(String),
    /// Another call may pass.
    #[error("{0}")]
    Transient(String),
    /// The input is sound, and another call would fail too.
    #[error("{0}")]
    Failed(String),
}

impl From<Violation> for ToolError {
    fn from(violation: Violation) -> Self {
        Self::Invalid(violation.to_string())
    }
}

/// What every tool answers with, at the edges.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ToolResult {
    /// The call succeeded.
    pub ok: bool,
    /// The tool's output. Empty when it failed.
    #[schemars(extend("type" = "object"))]
    pub data: Value,
    /// Why it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The tool's name.
    pub source: String,
    /// How far the answer fell short, as when the web could not be reached.
    pub degradation_level: Level,
}

impl ToolResult {
    /// Wraps what this tool's call gave.
    pub fn new(tool: &str, result: Result<Value, ToolError>) -> Self {
        let source = tool.to_owned();
        match result {
            Ok(data) => {
                let degradation_level =
                    Level::deserialize(&data["degradation_level"]).unwrap_or_default();
                Self { ok: true, data, error: None, source, degradation_level }
            }
            Err(error) => {
                let error = Some(error.to_string());
                Self {
                    ok: false,
                    data: json!({}),
                    error,
                    source,
                    degradation_level: Level::Unavailable,
                }
            }
        }
    }
}

/// A tool as `questline tools` lists it.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ToolManifest {
    /// Unique among all tools.
    pub name: &'static str,
    /// What it does.
    pub description: &'static str,
    /// It is called again after a transient failure.
    pub retryable: bool,
    /// How many times.
    pub max_retries: u32,
    /// It changes stored state.
    pub destructive: bool,
    /// The JSON Schema of its input.
    pub input_schema: Value,
    /// The JSON Schema of its output.
    pub output_schema: Value,
}

type Call = dyn Fn(&Value) -> Result<Value, ToolError> + Send + Sync;

/// The registered tools.
#[derive(Default)]
pub struct Tools {
    tools: BTreeMap<&'static str, (ToolManifest, Box<Call>)>,
}

impl Tools {
    /// Adds a tool, under a name that no other has.
    pub fn register<T: Tool>(&mut self, tool: T) -> Result<(), RegistryError> {
        if self.tools.contains_key(T::NAME) {
            return Err(RegistryError::Duplicate { what: "tool", name: T::NAME.to_owned() });
        }
        let input = Schema::new(schema::of_input::<T::Input>());
        let output = Schema::new(schema::of_output::<T::Output>());
        let manifest = ToolManifest {
            name: T::NAME,
            description: T::DESCRIPTION,
            retryable: T::RETRYABLE,
            max_retries: T::MAX_RETRIES,
            destructive: T::DESTRUCTIVE,
            input_schema: input.json().clone(),
            output_schema: output.json().clone(),
        };
        let call = move |value: &Value| {
            let data = tool.call(input.read(value, || format!("tool[{}].input", T::NAME))?)?;
            let data = serde_json::to_value(data)
                .map_err(|error| ToolError::Invalid(error.to_string()))?;
            output.validate(&data, || format!("tool[{}].output", T::NAME))?;
            Ok(data)
        };
        self.tools.insert(T::NAME, (manifest, Box::new(call)));
        Ok(())
    }

    /// By name.
    pub fn manifests(&self) -> impl Iterator<Item = &ToolManifest> {
        self.tools.values().map(|(manifest, _)| manifest)
    }

    /// The manifest of the tool with this name.
    pub fn resolve(&self, name: &str) -> Result<&ToolManifest, RegistryError> {
        self.entry(name).map(|(manifest, _)| manifest)
    }

    fn entry(&self, name: &str) -> Result<&(ToolManifest, Box<Call>), RegistryError> {
        self.tools.get(name).ok_or_else(|| RegistryError::unknown("tool", name, self.tools.keys()))
    }

    /// Validates the input, calls the tool with its retries, and validates the output. It blocks.
    pub fn call(&self, name: &str, input: &Value) -> Result<Value, ToolError> {
        let (manifest, call) =
            self.entry(name).map_err(|error| ToolError::Invalid(error.to_string()))?;
        let call = |input| crate::span!(format_args!("tool {name}")).in_scope(|| call(input));
        let mut delay = FIRST_RETRY_DELAY;
        for _ in 0..if manifest.retryable { manifest.max_retries } else { 0 } {
            match call(input) {
                Err(ToolError::Transient(error)) => {
                    tracing::warn!(tool = name, error, "retrying a tool")
                }
                result => return result,
            }
            std::thread::sleep(delay);
            delay = (delay * 2).min(LONGEST_RETRY_DELAY);
        }
        call(input)
    }
}
