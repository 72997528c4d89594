//! A pack as data. The router plans from this alone.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::budget::Phase;
use crate::request::Values;
use crate::schema::{Schema, Violation};
pub use crate::step_graph::OnFailure;
use crate::step_graph::PlannedStep;

/// The most steps that a pack may declare.
pub const MAX_STEPS: usize = 12;

/// A pack's steps, gates and verdicts. `questline::pack::Manifest` makes one with the standard steps.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct PackManifest {
    /// Lower-case letters, digits and hyphens.
    pub name: &'static str,
    /// One sentence, for help and for agents.
    pub description: &'static str,
    /// Words and phrases that point a question at this pack, in lower case and without diacritics.
    pub keywords: &'static [&'static str],
    /// The roles of the files that it reads.
    pub file_roles: &'static [&'static str],
    /// The parts that a question can ask to see first.
    pub analysis_types: Vec<AnalysisType>,
    /// In an order where each step follows those that it needs. The last one writes the report.
    pub steps: Vec<StepManifest>,
    /// The gates that its reports pass.
    pub gates: Vec<GateManifest>,
    /// Worst first.
    pub verdicts: &'static [&'static str],
    /// The JSON Schema of its settings. With none, it takes no settings.
    #[schemars(with = "Option<Value>")]
    pub settings_schema: Option<Arc<Schema>>,
}

/// A part of the analysis that a question can ask to see first.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct AnalysisType {
    /// As a decision gives it.
    pub name: &'static str,
    /// Words that ask for it, in lower case and without diacritics.
    pub keywords: &'static [&'static str],
}

/// One step of a pack.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
pub struct StepManifest {
    /// The name of the skill that it runs.
    pub skill: &'static str,
    /// The steps that must end first.
    pub after: &'static [&'static str],
    /// What its failure means for the run.
    pub on_failure: OnFailure,
    /// The part of the context budget that it spends from.
    pub phase: Phase,
    /// It opens the run's files, so workers admit it by their size.
    pub reads_files: bool,
    /// Its output depends only on the request, the settings and earlier outputs.
    pub cacheable: bool,
    /// Output fields, at any depth, whose prose may be shortened for later steps when the context budget runs low.
    pub background: &'static [&'static str],
}

/// A gate, as a pack lists it.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct GateManifest {
    /// Such as `G1`.
    pub id: &'static str,
    /// What it asks of a report.
    pub description: &'static str,
}

impl PackManifest {
    /// The step that runs this skill.
    pub fn step(&self, skill: &str) -> Option<&StepManifest> {
        self.steps.iter().find(|step| step.skill == skill)
    }

    /// Checks settings against the pack's schema.
    pub fn check_settings(&self, settings: &Values) -> Result<(), Violation> {
        let place = || format!("packs.{}", self.name);
        match &self.settings_schema {
            _ if settings.is_empty() => Ok(()),
            Some(schema) => schema.validate(&settings.clone().into_iter().collect(), place),
            None => {
                Err(Violation { place: place(), problem: "this pack has no settings".to_owned() })
            }
        }
    }

    /// The graph by index, or what is wrong with it.
    pub fn graph(&self) -> Result<Vec<PlannedStep>, String> {
        if !(1..=MAX_STEPS).contains(&self.steps.len()) {
            return Err(format!("a pack has from 1 to {MAX_STEPS} steps"));
        }
        let plan = |(index, step): (usize, &StepManifest)| {
            let find =
                |skill: &str| self.steps[..index].iter().position(|earlier| earlier.skill == skill);
            if find(step.skill).is_some() {
                return Err(format!("{} is listed twice", step.skill));
            }
            let after = step.after.iter().map(|needed| {
                find(needed).ok_or_else(|| {
                    format!("{} needs {needed}, which is not listed before it", step.skill)
                })
            });
            let after = after.collect::<Result<_, _>>()?;
            Ok(PlannedStep {
                skill: step.skill.to_owned(),
                after,
                on_failure: step.on_failure,
                phase: step.phase,
                reads_files: step.reads_files,
            })
        };
        self.steps.iter().enumerate().map(plan).collect()
    }
}
