//! What a user asks for.

use std::collections::BTreeMap;

pub use questline_messages::Language;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::id::BlobRef;

/// Named values that a pack gives meaning to.
pub type Values = BTreeMap<String, Value>;

/// A question, and the uploaded files to answer it from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunRequest {
    /// The question or theory.
    pub query: String,
    /// The game's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Chosen by the planner when absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pack: Option<String>,
    /// The question's own language when absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<Language>,
    /// Uploaded before the run is submitted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<InputFile>,
    /// Which column holds which field.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub map: BTreeMap<String, String>,
    /// Facts that the user states. They are never reported as measured.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub inputs: Values,
    /// The pack's settings, such as thresholds, over the router's own.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub settings: Values,
    /// Runs that name the same batch share one admission window.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub batch: Option<String>,
}

/// An uploaded file of a run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InputFile {
    /// What the file is to the pack, such as `matches`.
    pub role: String,
    /// For messages and reports only: it is never opened.
    pub name: String,
    /// Its content.
    pub blob: BlobRef,
}
