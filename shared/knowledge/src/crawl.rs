//! What routers and crawlers tell each other: the gaps that runs flag, and how each source is doing.

use std::collections::BTreeMap;

use questline_core::Timestamp;
use questline_core::port::{KeyValueStore, PortResult};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Knowledge;

const GAPS: &str = "gaps";
const STATUS: &str = "crawl-status";
/// The oldest give way.
const MAX_GAPS: usize = 200;
const MAX_TOPIC_BYTES: usize = 100;

/// A topic on which a run found no source.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Gap {
    /// That run's pack.
    pub pack: String,
    /// What it searched for.
    pub topic: String,
}

/// How one of the crawler's sources is doing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SourceStatus {
    /// As the sources file names it.
    pub name: String,
    /// Its adapter, such as `feed`.
    pub kind: String,
    /// The pack that its entries go to.
    pub pack: String,
    /// When it was last crawled.
    pub last_attempt: Option<Timestamp>,
    /// When that last succeeded.
    pub last_success: Option<Timestamp>,
    /// Why the last crawl failed.
    pub error: Option<String>,
    /// This and the next two count the last crawl's results.
    pub added: usize,
    /// Entries that were there already.
    pub known: usize,
    /// Entries that were not taken.
    pub left_out: usize,
}

/// Adds gaps for the crawler to search.
pub async fn flag(key_values: &dyn KeyValueStore, flagged: &[Gap]) -> PortResult<()> {
    let add = |gaps: &mut Vec<Gap>| {
        for gap in flagged.iter().filter(|gap| gap.topic.len() <= MAX_TOPIC_BYTES) {
            if !gaps.contains(gap) {
                gaps.push(gap.clone());
            }
        }
        gaps.drain(..gaps.len().saturating_sub(MAX_GAPS));
    };
    key_values.update(GAPS, add).await
}

/// Flagged gaps that the knowledge still does not cover, newest first.
pub async fn open_gaps(
    key_values: &dyn KeyValueStore,
    knowledge: &Knowledge,
) -> PortResult<Vec<Gap>> {
    let flagged = key_values.read::<Vec<Gap>>(GAPS).await?.into_iter().rev();
    Ok(flagged.filter(|gap| !knowledge.covers(&gap.topic, &gap.pack)).collect())
}

/// Every source's status, by name.
pub async fn statuses(key_values: &dyn KeyValueStore) -> PortResult<Vec<SourceStatus>> {
    Ok(key_values.read::<BTreeMap<String, SourceStatus>>(STATUS).await?.into_values().collect())
}

/// Replaces one source's status.
pub async fn note_status(key_values: &dyn KeyValueStore, status: &SourceStatus) -> PortResult<()> {
    key_values
        .update(STATUS, |all: &mut BTreeMap<String, SourceStatus>| {
            drop(all.insert(status.name.clone(), status.clone()))
        })
        .await
}
