//! What a client needs to know of a pack.

use questline_core::intake::Intake;
use questline_core::pack::Registry;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The files, inputs and settings that a pack takes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PackView {
    /// As a request's `pack` names it.
    pub name: String,
    /// One line on what it does.
    pub description: String,
    /// Its file roles and inputs.
    #[serde(flatten)]
    pub intake: Intake,
    /// The JSON Schema of its settings. With none, it takes no settings.
    pub settings_schema: Option<Value>,
}

impl PackView {
    /// Every registered pack, in order.
    pub fn all(registry: &Registry) -> Vec<Self> {
        let packs = registry.packs().iter();
        packs
            .map(|pack| Self {
                name: pack.name.to_owned(),
                description: pack.description.to_owned(),
                intake: registry.intake(pack.name).cloned().unwrap_or_default(),
                settings_schema: pack.settings_schema.as_ref().map(|schema| schema.json().clone()),
            })
            .collect()
    }

    /// The schema of each setting, by its name.
    pub fn settings(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.settings_schema.iter().filter_map(|schema| schema["properties"].as_object()).flatten()
    }
}
