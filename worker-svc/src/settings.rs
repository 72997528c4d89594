//! A worker's limits and timers.

use questline_core::seconds::Seconds;
use serde::{Deserialize, Serialize};

/// The `worker` section of the settings.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WorkerSettings {
    /// Steps at once, for each skill that reads no files.
    pub slots: u16,
    /// Steps at once, for each skill that reads files.
    pub file_slots: u16,
    /// The most input that running steps may hold between them. A larger input runs by itself.
    pub max_input_bytes: u64,
    /// Corpus indexes and embeddings kept in memory.
    pub index_cache_bytes: u64,
    /// How long a silent worker keeps its steps.
    pub lease_seconds: Seconds,
    /// How long one attempt at a step may take.
    pub step_deadline_seconds: Seconds,
    /// How long running steps get to finish after SIGTERM, before they are handed back.
    pub drain_seconds: Seconds,
    /// Steps that ignored cancellation and still hold a thread. At this many, the worker drains and exits.
    pub max_hung_steps: usize,
}

impl Default for WorkerSettings {
    fn default() -> Self {
        Self {
            slots: 64,
            file_slots: 2,
            max_input_bytes: 1 << 30,
            index_cache_bytes: 512 << 20,
            lease_seconds: Seconds::new(15),
            step_deadline_seconds: Seconds::new(1800),
            drain_seconds: Seconds::new(20),
            max_hung_steps: 8,
        }
    }
}
