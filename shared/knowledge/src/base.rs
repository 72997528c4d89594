//! The knowledge base as it grows. Each addition is stored once and names the one before it, so every version stays readable.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use questline_core::FORMAT;
use questline_core::context::StepContext;
use questline_core::message::{decode, encode};
use questline_core::outcome::{Cause, Failure};
use questline_core::port::{KeyValueStore, PortError};
use questline_core::tool::ToolError;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Knowledge, Source, identity};
use questline_core::blocking;

impl From<KnowledgeBaseError> for ToolError {
    fn from(error: KnowledgeBaseError) -> Self {
        match error {
            KnowledgeBaseError::Refused(problem) => Self::Invalid(problem),
            KnowledgeBaseError::Unavailable(_) => Self::Transient(error.to_string()),
            KnowledgeBaseError::Unreadable(..) => Self::Failed(error.to_string()),
        }
    }
}

const HEAD: &str = "knowledge";
const MAX_ENTRIES: usize = 100_000;
const VERSIONS_IN_MEMORY: usize = 3;

/// Why the knowledge base could not be read or added to.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum KnowledgeBaseError {
    /// An entry is not acceptable.
    #[error("{0}")]
    Refused(String),
    /// This version is missing or damaged, for this reason.
    #[error("knowledge version {0} cannot be read: {1}")]
    Unreadable(String, String),
    /// Its store did not answer.
    #[error(transparent)]
    Unavailable(#[from] PortError),
}

/// What came of offering entries.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Added {
    /// Entries that were new.
    pub added: usize,
    /// Entries that were there already.
    pub known: usize,
    /// The titles of the first known entries that came with another address, in case they are other works.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub known_elsewhere: Vec<String>,
    /// The version that holds them.
    pub version: String,
}

#[derive(Serialize, Deserialize)]
struct Addition {
    format: u32,
    parent: Option<String>,
    entries: Vec<Source>,
}

/// A version is the hash of the built-in entries, then a hyphen and that of the last addition, if there is one.
pub struct KnowledgeBase {
    built_in: Arc<Knowledge>,
    key_values: OnceLock<Arc<dyn KeyValueStore>>,
    packs: OnceLock<Vec<String>>,
    recent: Mutex<VecDeque<Arc<Knowledge>>>,
}

fn last_addition(version: &str) -> Option<&str> {
    version.split_once('-').map(|(_, addition)| addition)
}

impl KnowledgeBase {
    /// With only the built-in entries.
    pub fn new(built_in: Knowledge) -> Self {
        Self {
            built_in: Arc::new(built_in),
            key_values: OnceLock::new(),
            packs: OnceLock::new(),
            recent: Mutex::default(),
        }
    }

    /// Says where additions live, and for which packs. Until then there are none. Only the first call counts.
    pub fn open(&self, key_values: Arc<dyn KeyValueStore>, packs: Vec<String>) {
        self.key_values.get_or_init(|| key_values);
        self.packs.get_or_init(|| packs);
    }

    fn version_with(&self, addition: Option<&str>) -> String {
        [self.built_in.version()].into_iter().chain(addition).collect::<Vec<_>>().join("-")
    }

    fn key_values(&self) -> Result<&dyn KeyValueStore, PortError> {
        Ok(&**self
            .key_values
            .get()
            .ok_or_else(|| PortError::new("knowledge", "it has no store"))?)
    }

    /// The name of the newest version.
    pub async fn latest_version(&self) -> Result<String, PortError> {
        let head = if let Some(key_values) = self.key_values.get() {
            key_values.get(HEAD).await?
        } else {
            None
        };
        Ok(self.version_with(head.as_deref().map(String::from_utf8_lossy).as_deref()))
    }

    /// The newest version.
    pub async fn latest(&self) -> Result<Arc<Knowledge>, KnowledgeBaseError> {
        self.at(&self.latest_version().await?).await
    }

    /// The version that the run was pinned to. It blocks.
    pub fn of_run(&self, context: &StepContext) -> Result<Arc<Knowledge>, Failure> {
        self.blocking_at(&context.run().spec.knowledge_version)
            .map_err(|error| Failure::new(Cause::Transient, error))
    }

    /// As [`KnowledgeBase::at`], for a skill or a tool. It blocks.
    pub fn blocking_at(&self, version: &str) -> Result<Arc<Knowledge>, KnowledgeBaseError> {
        self.in_memory(last_addition(version)).map_or_else(|| blocking::wait(self.at(version)), Ok)
    }

    fn in_memory(&self, addition: Option<&str>) -> Option<Arc<Knowledge>> {
        let recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        recent
            .iter()
            .chain([&self.built_in])
            .find(|known| last_addition(known.version()) == addition)
            .cloned()
    }

    /// The version with this name.
    pub async fn at(&self, version: &str) -> Result<Arc<Knowledge>, KnowledgeBaseError> {
        let unreadable = |problem: &dyn std::fmt::Display| {
            KnowledgeBaseError::Unreadable(version.to_owned(), problem.to_string())
        };
        let mut next = last_addition(version).map(str::to_owned);
        let mut newer = Vec::new();
        let base = loop {
            if let Some(base) = self.in_memory(next.as_deref()) {
                break base;
            }
            let name = next
                .filter(|name| name.bytes().all(|byte| byte.is_ascii_hexdigit()))
                .unwrap_or_default();
            let stored = self
                .key_values()?
                .get(&format!("{HEAD}-{name}"))
                .await?
                .ok_or_else(|| unreadable(&"it is not stored"))?;
            let addition: Addition = decode(&stored).map_err(|error| unreadable(&error))?;
            next = addition.parent;
            newer.push(addition.entries);
        };
        if newer.is_empty() {
            return Ok(base);
        }
        let knowledge = Arc::new(
            base.with(newer.into_iter().rev().flatten(), self.version_with(last_addition(version))),
        );
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        recent.push_front(knowledge.clone());
        recent.truncate(VERSIONS_IN_MEMORY);
        Ok(knowledge)
    }

    /// Stores those of the entries that are new, as one new version.
    pub async fn add(&self, offered: &[Source]) -> Result<Added, KnowledgeBaseError> {
        loop {
            let current = self.latest().await?;
            let packs = self.packs.get().map_or(&[][..], Vec::as_slice);
            let entries = identity::new_among(offered, current.sources(), packs)
                .map_err(KnowledgeBaseError::Refused)?;
            let added = entries.len();
            let known = offered.len() - entries.len();
            let known_elsewhere =
                identity::under_other_addresses(offered, current.sources().iter().chain(&entries));
            if added == 0 {
                return Ok(Added {
                    added,
                    known,
                    known_elsewhere,
                    version: current.version().to_owned(),
                });
            }
            if current.sources().len() + added > MAX_ENTRIES {
                return Err(KnowledgeBaseError::Refused(format!(
                    "the knowledge base holds {MAX_ENTRIES} entries at most"
                )));
            }
            let parent = last_addition(current.version());
            let addition =
                encode(&Addition { format: FORMAT, parent: parent.map(str::to_owned), entries });
            let name = blake3::hash(&addition).to_hex()[..16].to_owned();
            let key_values = self.key_values()?;
            key_values.put(&format!("{HEAD}-{name}"), &addition, None).await?;
            if key_values.swap(HEAD, parent.map(str::as_bytes), name.as_bytes()).await? {
                return Ok(Added {
                    added,
                    known,
                    known_elsewhere,
                    version: self.version_with(Some(&name)),
                });
            }
        }
    }
}
