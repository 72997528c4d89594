//! A pack as data. The router plans from this alone.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::budget::Phase;
use crate::plan::PlannedStep;
use crate::request::Values;
use crate::schema::{Schema, Violation};

/// The most steps that a pack may declare.
pub const MAX_STEPS: usize = 12;

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct PackManifest {
    pub name: &'static str,
    pub description: &'static str,
    /// Words and phrases that point a question at this pack, in lower case and without diacritics.
    pub keywords: &'static [&'static str],
    /// The roles of the files that it reads.
    pub file_roles: &'static [&'static str],
    pub analysis_types: Vec<AnalysisType>,
    /// In an order where each step follows those that it needs. The last one writes the report.
    pub steps: Vec<StepManifest>,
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
    pub name: &'static str,
    pub keywords: &'static [&'static str],
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
pub struct StepManifest {
    pub skill: &'static str,
    pub after: &'static [&'static str],
    pub on_failure: OnFailure,
    pub phase: Phase,
    /// It opens the run's files, so workers admit it by their size.
    pub reads_files: bool,
    /// Its output depends only on the request, the settings and earlier outputs.
    pub cacheable: bool,
    /// Output fields, at any depth, whose prose may be shortened for later steps when the context budget runs low.
    pub background: &'static [&'static str],
}

/// What becomes of a run when a step fails for good.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OnFailure {
    /// It goes on, with a limitation.
    Degrade,
    /// It goes on to a report with no verdict, which is not `ok`.
    WithholdVerdict,
    #[default]
    FailRun,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct GateManifest {
    pub id: &'static str,
    pub description: &'static str,
}

impl PackManifest {
    pub fn step(&self, skill: &str) -> Option<&StepManifest> {
        self.steps.iter().find(|step| step.skill == skill)
    }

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
