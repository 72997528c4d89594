//! What a skill can see and do while it runs.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::budget::{self, ContextMode};
use crate::degradation::{Degradation, Level, Limitation};
use crate::event::EventKind;
use crate::manifest::PackManifest;
use crate::monitor::Monitor;
use crate::outcome::{Cause, Failure};
use crate::plan::ModelUse;
use crate::request::{InputFile, Language};
use crate::schema;
use crate::state::Run;
use crate::tool::{ToolError, Tools};

/// Everything that a step is given.
pub struct StepInputs<'a> {
    /// The run as it stood when the step was claimed.
    pub run: &'a Run,
    /// By step: the outputs of those that it follows.
    pub outputs: &'a BTreeMap<usize, Value>,
    /// The request's files, open and in order, for a step that reads them.
    pub files: Vec<File>,
    /// Hears of progress, and says when to stop.
    pub monitor: &'a dyn Monitor,
}

/// Everything that a step makes.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Product {
    /// The step's output.
    pub output: Value,
    /// Why the skill's own gate failed.
    pub gate_problem: Option<String>,
    /// What it attached, by name.
    pub files: BTreeMap<String, String>,
    /// The shortfalls that it declared.
    pub limitations: Vec<Limitation>,
    /// What the router will send for it.
    pub events: Vec<EventKind>,
    /// Topics on which the knowledge base had nothing.
    pub gaps: Vec<String>,
}

/// A skill's view of its run, and the place for what it makes besides its output.
pub struct StepContext<'a> {
    run: &'a Run,
    outputs: &'a BTreeMap<usize, Value>,
    files: Vec<Option<File>>,
    monitor: &'a dyn Monitor,
    pack: &'a PackManifest,
    tools: &'a Tools,
    documentation: &'a str,
    product: Product,
}

impl<'a> StepContext<'a> {
    /// For a worker, or a test of a skill.
    pub fn new(inputs: StepInputs<'a>, pack: &'a PackManifest, tools: &'a Tools) -> Self {
        let StepInputs { run, outputs, files, monitor } = inputs;
        let files = files.into_iter().map(Some).collect();
        Self {
            run,
            outputs,
            files,
            monitor,
            pack,
            tools,
            documentation: "",
            product: Product::default(),
        }
    }

    /// The run's request, plan and state.
    pub fn run(&self) -> &'a Run {
        self.run
    }

    /// The report's language.
    pub fn language(&self) -> Language {
        self.run.spec.decision.language
    }

    /// Long work reports to it, and stops when it says so.
    pub fn monitor(&self) -> &'a dyn Monitor {
        self.monitor
    }

    /// The pack's settings, as they were when the run was accepted.
    pub fn settings<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        let settings = Value::Object(self.run.spec.settings.clone().into_iter().collect());
        schema::typed(&settings, || "settings".to_owned())
            .map_err(|error| Failure::new(Cause::BadInput, error))
    }

    /// Takes the next file with this role. Only a step that declares `reads_files` gets any.
    pub fn take_file(&mut self, role: &str) -> Option<(&'a InputFile, File)> {
        let mut files = self.run.spec.request.files.iter().zip(&mut self.files);
        files.find_map(|(input, file)| Some((input, file.take_if(|_| input.role == role)?)))
    }

    /// An earlier step's whole output. `None` when that step failed.
    pub fn whole_output(&self, skill: &str) -> Option<&'a Value> {
        self.outputs.get(&self.run.spec.steps.iter().position(|step| step.skill == skill)?)
    }

    /// An earlier step's output, compressed when the context budget calls for it. `None` when that step failed.
    pub fn output<T: DeserializeOwned>(&self, skill: &str) -> Result<Option<T>, Failure> {
        let Some(whole) = self.whole_output(skill) else { return Ok(None) };
        Ok(Some(schema::typed(&self.within_budget(skill, whole), || {
            format!("skill[{skill}].output")
        })?))
    }

    fn within_budget(&self, skill: &str, output: &'a Value) -> Cow<'a, Value> {
        let mut output = Cow::Borrowed(output);
        if let Some(step) =
            self.pack.step(skill).filter(|_| self.run.state.mode != ContextMode::Full)
        {
            budget::compress(output.to_mut(), step.background);
        }
        output
    }

    /// What the planner and earlier steps spent on a language model.
    pub fn model_use(&self) -> Option<ModelUse> {
        let of_steps = self
            .outputs
            .values()
            .filter_map(|output| serde::Deserialize::deserialize(output.get("llm")?).ok());
        self.run.spec.decision.llm.clone().into_iter().chain(of_steps).reduce(ModelUse::plus)
    }

    /// The section headed `Prompt` in this skill's documentation.
    pub fn prompt(&self) -> &'a str {
        let section = self.documentation.split_once("## Prompt").map_or("", |(_, rest)| rest);
        section.split("\n## ").next().unwrap_or_default().trim()
    }

    pub(crate) fn documented(self, documentation: &'a str) -> Self {
        Self { documentation, ..self }
    }

    /// Calls a registered tool, and notes the call as an event.
    pub fn call_tool<T: DeserializeOwned>(
        &mut self,
        tool: &str,
        input: &impl Serialize,
    ) -> Result<T, ToolError> {
        let input =
            serde_json::to_value(input).map_err(|error| ToolError::Invalid(error.to_string()))?;
        let result = self.tools.call(tool, &input);
        self.emit(EventKind::ToolCall { tool: tool.to_owned(), ok: result.is_ok() });
        Ok(schema::typed(&result?, || format!("tool[{tool}].output"))?)
    }

    /// The router sends the event once the step's output is accepted.
    pub fn emit(&mut self, event: EventKind) {
        self.product.events.push(event);
    }

    /// Names topics on which the knowledge base has nothing. The crawler searches for them.
    pub fn flag_gaps(&mut self, topics: &[String]) {
        self.product.gaps.extend_from_slice(topics);
    }

    /// Declares a shortfall, worded in the run's language.
    pub fn limit(&mut self, level: Level, text: impl Into<String>) {
        self.product.limitations.push(Limitation { level, text: text.into() });
    }

    /// The run's degradation so far, this step's limitations included.
    pub fn degradation(&self) -> Degradation {
        let mut degradation = self.run.degradation();
        self.product.limitations.iter().for_each(|limitation| degradation.add(limitation));
        degradation
    }

    /// Adds a file, such as `ratings.csv`, to those that the run hands back.
    pub fn attach(&mut self, name: &'static str, content: String) {
        self.product.files.insert(name.to_owned(), content);
    }

    pub(crate) fn gather<'f>(&self, fields: impl Iterator<Item = &'f String>) -> Value {
        let spec = &self.run.spec;
        let find = |field: &str| {
            let earlier = self.outputs.iter().rev().find(|(_, output)| output.get(field).is_some());
            match (earlier, field) {
                (Some((&step, output)), _) => {
                    self.within_budget(&spec.steps[step].skill, output).get(field).cloned()
                }
                (None, "query") => Some(spec.request.query.as_str().into()),
                (None, "language") => Some(spec.decision.language.code().into()),
                (None, _) => None,
            }
        };
        Value::Object(fields.filter_map(|field| Some((field.clone(), find(field)?))).collect())
    }

    pub(crate) fn finish(self, output: Value, gate_problem: Option<String>) -> Product {
        Product { output, gate_problem, ..self.product }
    }
}
