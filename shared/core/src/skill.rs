//! Skills: the typed work of one step.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::context::{Product, StepContext};
use crate::monitor::Cancelled;
use crate::outcome::{Cause, Failure};
use crate::schema::{self, Schema, Violation};
use crate::tool::ToolError;

/// A skill runs off the async threads. Long work checks [`StepContext::monitor`].
pub trait Skill: Send + Sync + 'static {
    /// Each field is filled from the latest earlier output with a field of that name, or is `query` or `language`.
    type Input: DeserializeOwned + JsonSchema;
    /// What later steps and `report.json` get.
    type Output: Serialize + JsonSchema;

    /// Unique within its pack.
    const NAME: &'static str;
    /// One sentence, for help and for agents.
    const DESCRIPTION: &'static str;
    /// The tools that it may call.
    const TOOLS: &'static [&'static str] = &[];
    /// What `gate` asks of the output.
    const GATE: &'static str;

    /// Does the step's work.
    fn run(&self, context: &mut StepContext, input: Self::Input) -> Result<Self::Output, Failure>;

    /// An output that fails its gate is kept, and the report gets a limitation.
    fn gate(&self, output: &Self::Output) -> Result<(), String>;
}

impl From<Cancelled> for Failure {
    fn from(cancelled: Cancelled) -> Self {
        Self::new(Cause::Transient, cancelled)
    }
}

impl From<Violation> for Failure {
    fn from(violation: Violation) -> Self {
        Self::new(Cause::Permanent, violation)
    }
}

impl From<ToolError> for Failure {
    fn from(error: ToolError) -> Self {
        Self::new(
            if matches!(error, ToolError::Transient(_)) {
                Cause::Transient
            } else {
                Cause::Permanent
            },
            error,
        )
    }
}

/// A skill as `questline skills` lists it.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SkillManifest {
    /// Its pack's name.
    pub pack: &'static str,
    /// Unique within its pack.
    pub name: &'static str,
    /// What it does.
    pub description: &'static str,
    /// What its gate asks of the output.
    pub gate: &'static str,
    /// The tools that it may call.
    pub tools: &'static [&'static str],
    /// The JSON Schema of its input.
    pub input_schema: Value,
    /// The JSON Schema of its output.
    pub output_schema: Value,
    /// Its Markdown, in the Agent Skills format.
    pub documentation: &'static str,
}

pub(crate) type Execute = dyn Fn(StepContext) -> Result<Product, Failure> + Send + Sync;

/// Wraps a skill in its checks: validate the input, run, validate the output, apply its gate.
pub(crate) fn checked<S: Skill>(pack: &'static str, skill: S) -> (SkillManifest, Box<Execute>) {
    let input = Schema::new(schema::of_input::<S::Input>());
    let output = Schema::new(schema::of_output::<S::Output>());
    let manifest = SkillManifest {
        pack,
        name: S::NAME,
        description: S::DESCRIPTION,
        gate: S::GATE,
        tools: S::TOOLS,
        input_schema: input.json().clone(),
        output_schema: output.json().clone(),
        documentation: "",
    };
    let execute = move |mut context: StepContext| {
        let fields =
            input.json()["properties"].as_object().into_iter().flat_map(|fields| fields.keys());
        let given = input.read(&context.gather(fields), || format!("skill[{}].input", S::NAME))?;
        let made = skill.run(&mut context, given)?;
        let json =
            serde_json::to_value(&made).map_err(|error| Failure::new(Cause::Permanent, error))?;
        output.validate(&json, || format!("skill[{}].output", S::NAME))?;
        Ok(context.finish(json, skill.gate(&made).err()))
    };
    (manifest, Box::new(execute))
}
