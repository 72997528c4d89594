//! The entries of a backup. Later releases must read what this one writes.
//!
//! | Entry | Holds |
//! |---|---|
//! | `backup.json` | [`Opening`] |
//! | `knowledge.json` | the added entries, as a list |
//! | `additions/NAME.json` | an addition to the knowledge base as it was stored, so that runs and reports find their versions |
//! | `kept/OWNER/HASH` | a kept file |
//! | `rows/NUMBER.json` | a [`Row`], after the files that it owns |
//! | `inputs/HASH`, `outputs/HASH` | a blob |
//! | `runs/ID.json` | a [`SavedRun`], after its blobs |
//! | `checksum` | the BLAKE3 hash of all bytes before this entry. A backup need not have it |
//! | `end.json` | the counts. Without it, the backup was cut short |

use std::collections::BTreeMap;

use questline_core::Timestamp;
use questline_core::event::Event;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub(super) const OPENING: &str = "backup.json";
pub(super) const KNOWLEDGE: &str = "knowledge.json";
pub(super) const ADDITIONS: &str = "additions/";
pub(super) const CHECKSUM: &str = "checksum";
pub(super) const END: &str = "end.json";

#[derive(Serialize, Deserialize)]
pub(super) struct Opening {
    pub format: u32,
    /// The release that wrote it.
    pub version: String,
    pub created_at: Timestamp,
    /// The newest version of the knowledge base. A backup need not name it.
    #[serde(default)]
    pub knowledge_version: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Row {
    pub table: String,
    pub key: String,
    pub value: Box<RawValue>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedRun {
    pub spec: Box<RawValue>,
    pub state: Box<RawValue>,
    pub events: Vec<Event>,
    /// By step.
    pub outputs: BTreeMap<usize, Box<RawValue>>,
}
