//! What a router says about itself.

use questline_knowledge::Source;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A router's version and limits.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Info {
    /// The version of Questline that the router runs.
    pub version: String,
    /// How many unfinished runs a batch may have.
    pub batch_window: usize,
    /// The size of the largest file that the router takes.
    pub max_upload_bytes: u64,
    /// Where a trace can be seen. `{trace_id}` stands for its id.
    #[serde(default)]
    pub trace_url: Option<String>,
}

/// The whole knowledge base.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Listing {
    /// A hash of the content, which changes when an entry is added.
    pub version: String,
    /// The built-in entries, and then the added ones.
    pub entries: Vec<Source>,
}
