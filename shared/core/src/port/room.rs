//! How full a store is.

use super::PortError;

/// New work is refused from this share of a limit. The rest is for the work that is running.
const FULL_AT_PERCENT: u64 = 85;

/// One store's use of its space.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Room {
    /// Such as Redis.
    pub store: &'static str,
    /// What is taken.
    pub used_bytes: u64,
    /// `None` when it has no limit, or does not tell it.
    pub limit_bytes: Option<u64>,
    /// Why it takes no new work, and what to do.
    pub shortage: Option<String>,
}

fn full_at(limit: u64) -> u64 {
    limit / 100 * FULL_AT_PERCENT
}

impl Room {
    /// A store that is full near its limit. `setting` names that limit for the operator.
    pub fn under(store: &'static str, used_bytes: u64, limit: Option<u64>, setting: &str) -> Self {
        let reached = limit.filter(|&limit| used_bytes >= full_at(limit));
        let shortage = reached.map(|limit| {
            let state = if used_bytes < limit { "nearly full" } else { "full" };
            format!(
                "it is {state}, at {used_bytes} of {limit} bytes; delete data or raise {setting}"
            )
        });
        Self { store, used_bytes, limit_bytes: limit, shortage }
    }

    /// What it can hold before it refuses new work, if it has a limit.
    pub fn usable_bytes(&self) -> Option<u64> {
        self.limit_bytes.map(full_at)
    }

    /// The share of the limit that is taken, or 0 with no limit.
    pub fn share(&self) -> f64 {
        self.limit_bytes.map_or(0.0, |limit| self.used_bytes as f64 / limit.max(1) as f64)
    }

    /// The error with which new work is refused, if it is.
    pub fn refusal(&self) -> Option<PortError> {
        self.shortage.as_ref().map(|shortage| PortError::full(self.store, shortage))
    }
}
