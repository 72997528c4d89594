//! The knowledge base as it grows. Each addition is stored once and names the one before it, so every version stays readable.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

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

pub(crate) const HEAD: &str = "knowledge";
const MAX_ENTRIES: usize = 100_000;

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
pub(crate) struct Addition {
    format: u32,
    pub(crate) parent: Option<String>,
    entries: Vec<Source>,
}

/// A version is the hash of the built-in entries, then a hyphen and that of the last addition, if there is one.
pub struct KnowledgeBase {
    built_in: Arc<Knowledge>,
    key_values: OnceLock<Arc<dyn KeyValueStore>>,
    packs: OnceLock<Vec<String>>,
    loaded: Arc<Mutex<Loaded>>,
    /// Held while additions are read and indexed, so that one caller does it for all.
    loading: Arc<tokio::sync::Mutex<()>>,
}

/// The versions in memory. Each is the first so many entries of the newest.
struct Loaded {
    newest: Arc<Knowledge>,
    /// The number of entries after each addition, by its name.
    counts: HashMap<String, usize>,
}

/// What offered entries would add to one version.
struct Proposal {
    /// Its version is still the one that they were offered to.
    outcome: Added,
    /// The addition's name and bytes, unless every entry is known.
    addition: Option<(String, Vec<u8>)>,
}

fn lock(loaded: &Mutex<Loaded>) -> MutexGuard<'_, Loaded> {
    loaded.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Work that grows with the number of entries must not stall a service's messages.
async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, PortError> {
    tokio::task::spawn_blocking(work).await.map_err(|error| PortError::new("knowledge", error))
}

fn propose(current: &Knowledge, offered: &[Source], packs: &[String]) -> Result<Proposal, String> {
    let (entries, known_elsewhere) = current.with_identities(|known| {
        let entries = identity::new_among(offered, known, packs)?;
        let known_elsewhere = identity::under_other_addresses(offered, known, &entries);
        Ok::<_, String>((entries, known_elsewhere))
    })?;
    let added = entries.len();
    let version = current.version().to_owned();
    let outcome = Added { added, known: offered.len() - added, known_elsewhere, version };
    if added == 0 {
        return Ok(Proposal { outcome, addition: None });
    }
    if current.entries().len() + added > MAX_ENTRIES {
        return Err(format!("the knowledge base holds {MAX_ENTRIES} entries at most"));
    }
    let parent = last_addition(current.version()).map(str::to_owned);
    let bytes = encode(&Addition { format: FORMAT, parent, entries });
    Ok(Proposal { outcome, addition: Some((name_of(&bytes), bytes)) })
}

pub(crate) fn name_of(addition: &[u8]) -> String {
    blake3::hash(addition).to_hex()[..16].to_owned()
}

pub(crate) fn addition_key(name: &str) -> String {
    format!("{HEAD}-{name}")
}

pub(crate) fn last_addition(version: &str) -> Option<&str> {
    version.split_once('-').map(|(_, addition)| addition)
}

impl KnowledgeBase {
    /// With only the built-in entries.
    pub fn new(built_in: Knowledge) -> Self {
        let built_in = Arc::new(built_in);
        let loaded = Loaded { newest: built_in.clone(), counts: HashMap::new() };
        Self {
            built_in,
            key_values: OnceLock::new(),
            packs: OnceLock::new(),
            loaded: Arc::new(Mutex::new(loaded)),
            loading: Arc::default(),
        }
    }

    /// Says where additions live, and for which packs. Until then there are none. Only the first call counts.
    pub fn open(&self, key_values: Arc<dyn KeyValueStore>, packs: Vec<String>) {
        self.key_values.get_or_init(|| key_values);
        self.packs.get_or_init(|| packs);
    }

    pub(crate) fn version_with(&self, addition: Option<&str>) -> String {
        [self.built_in.version()].into_iter().chain(addition).collect::<Vec<_>>().join("-")
    }

    pub(crate) fn key_values(&self) -> Result<&dyn KeyValueStore, PortError> {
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
        let Some(name) = addition else { return Some(self.built_in.clone()) };
        let loaded = lock(&self.loaded);
        let count = *loaded.counts.get(name)?;
        let newest = loaded.newest.clone();
        drop(loaded);
        if last_addition(newest.version()) == addition {
            return Some(newest);
        }
        Some(Arc::new(newest.first(count, self.version_with(addition))))
    }

    /// The version with this name.
    pub async fn at(&self, version: &str) -> Result<Arc<Knowledge>, KnowledgeBaseError> {
        if let Some(knowledge) = self.in_memory(last_addition(version)) {
            return Ok(knowledge);
        }
        let turn = self.loading.clone().lock_owned().await;
        let mut next = last_addition(version).map(str::to_owned);
        let mut newest_first = Vec::new();
        let base = loop {
            if let Some(base) = self.in_memory(next.as_deref()) {
                break base;
            }
            let name = next.unwrap_or_default();
            let (_, addition) = self.stored_addition(&name, version).await?;
            next = addition.parent;
            newest_first.push((name, addition.entries));
        };
        if newest_first.is_empty() {
            return Ok(base);
        }
        let version = self.version_with(last_addition(version));
        let loaded = self.loaded.clone();
        // The thread keeps the turn, so its work is not repeated if this caller gives up.
        let extend = move || {
            let _turn = turn;
            let (names, additions): (Vec<_>, _) = newest_first.into_iter().rev().unzip();
            let (knowledge, counts) = base.with(additions, version);
            let mut loaded = lock(&loaded);
            loaded.counts.retain(|_, count| *count <= base.entries().len());
            loaded.counts.extend(names.into_iter().zip(counts));
            loaded.newest = Arc::new(knowledge);
            loaded.newest.clone()
        };
        Ok(off_thread(extend).await?)
    }

    /// Its bytes, and what they hold.
    pub(crate) async fn stored_addition(
        &self,
        name: &str,
        version: &str,
    ) -> Result<(Vec<u8>, Addition), KnowledgeBaseError> {
        let unreadable = |problem| KnowledgeBaseError::Unreadable(version.to_owned(), problem);
        let is_name = name.bytes().all(|byte| byte.is_ascii_hexdigit());
        let stored =
            if is_name { self.key_values()?.get(&addition_key(name)).await? } else { None };
        let stored = stored.ok_or_else(|| unreadable("it is not stored".to_owned()))?;
        let decoded = off_thread(move || decode(&stored).map(|addition| (stored, addition)));
        decoded.await?.map_err(|error| unreadable(error.to_string()))
    }

    /// Stores those of the entries that are new, as one new version.
    pub async fn add(&self, offered: &[Source]) -> Result<Added, KnowledgeBaseError> {
        self.add_owned(offered.to_vec()).await
    }

    /// As [`Self::add`], with no copy of the entries made on the caller's thread.
    pub async fn add_owned(&self, offered: Vec<Source>) -> Result<Added, KnowledgeBaseError> {
        let offered = Arc::new(offered);
        loop {
            let current = self.latest().await?;
            let parent = last_addition(current.version()).map(str::to_owned);
            let packs = self.packs.get().cloned().unwrap_or_default();
            let offered = offered.clone();
            let proposal = off_thread(move || propose(&current, &offered, &packs)).await?;
            let Proposal { outcome, addition } = proposal.map_err(KnowledgeBaseError::Refused)?;
            let Some((name, bytes)) = addition else { return Ok(outcome) };
            let key_values = self.key_values()?;
            key_values.put(&addition_key(&name), &bytes, None).await?;
            if key_values.swap(HEAD, parent.as_deref().map(str::as_bytes), name.as_bytes()).await? {
                return Ok(Added { version: self.version_with(Some(&name)), ..outcome });
            }
        }
    }
}
