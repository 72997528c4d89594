//! The router's limits and timers.

use std::collections::BTreeMap;

use questline_core::budget::Budget;
use questline_core::request::Values;
use questline_core::seconds::Seconds;
use serde::{Deserialize, Serialize};

/// The `router` section of the settings.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RouterSettings {
    /// Attempts at a step before it fails for good.
    pub max_attempts: u32,
    /// The pause before the second attempt. It doubles each time, up to a minute.
    pub retry_seconds: Seconds,
    /// How long a run may take from its acceptance, waiting included.
    pub run_deadline_seconds: Seconds,
    /// How long a run waits for a lost input to be uploaded again.
    pub needs_input_seconds: Seconds,
    /// How long a run may be still before the sweeper checks that its messages exist.
    pub sweep_seconds: Seconds,
    /// Unfinished runs, over all routers, past which submissions get 429.
    pub max_active_runs: usize,
    /// Unfinished runs of one batch, past which its submissions get 429.
    pub batch_window: usize,
    /// The size of the largest file that may be uploaded.
    pub max_upload_bytes: u64,
    /// The most that all uploads may hold between them. 0 is no limit.
    pub max_stored_input_bytes: u64,
    /// Where the console finds a trace. `{trace_id}` stands for its id.
    pub trace_url: Option<String>,
}

impl Default for RouterSettings {
    fn default() -> Self {
        Self {
            max_attempts: 3,
            retry_seconds: Seconds::new(1),
            run_deadline_seconds: Seconds::new(6 * 3600),
            needs_input_seconds: Seconds::new(3600),
            sweep_seconds: Seconds::new(10),
            max_active_runs: 20_000,
            batch_window: 128,
            max_upload_bytes: 8 << 30,
            max_stored_input_bytes: 0,
            trace_url: None,
        }
    }
}

/// What the router fixes for each run that it accepts.
#[derive(Debug, Clone)]
pub struct Pinned {
    /// The context budget of each run.
    pub budget: Budget,
    /// Each pack's default settings, by its name.
    pub pack_settings: BTreeMap<String, Values>,
    /// How long a run is kept after its end.
    pub retention: Seconds,
}
