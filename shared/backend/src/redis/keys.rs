//! Key names. The part in braces picks the Redis Cluster slot, and a script touches only one.
//!
//! A run is one hash, with the fields `version`, `spec`, `state` and `receipt`; `eN`, the events of version N;
//! and for step N: `sN`, its slot (`DISPATCH TOKEN EXPIRY`), `rN`, its outcome, `oN`, its output, and `pN`, its progress.

use questline_core::id::{ContentHash, RunId};

/// The bus's epoch, as last seen.
pub(super) const EPOCH: &str = "ql:epoch";

pub(super) fn run(id: &RunId) -> String {
    format!("ql:{{{}}}:run:{id}", id.shard())
}

/// Sorted set: runs that are not retired, by when the sweeper next looks.
pub(super) fn due(shard: usize) -> String {
    format!("ql:{{{shard}}}:due")
}

/// Sorted set: every run, by creation time.
pub(super) fn runs(shard: usize) -> String {
    format!("ql:{{{shard}}}:runs")
}

/// Sorted set: dead letters, by creation time.
pub(super) fn dead(shard: usize) -> String {
    format!("ql:{{{shard}}}:dead")
}

/// Sorted set: retired runs, by when they retired.
pub(super) fn retired(shard: usize) -> String {
    format!("ql:{{{shard}}}:retired")
}

/// Hash: each run's card, by its id.
pub(super) fn cards(shard: usize) -> String {
    format!("ql:{{{shard}}}:cards")
}

/// Sorted set: the start of a blob's hash, joined to the id of each run that refers to it.
pub(super) fn uses(shard: usize) -> String {
    format!("ql:{{{shard}}}:uses")
}

/// Hash: by a run's id, the starts of the hashes that it has in [`uses`].
pub(super) fn used(shard: usize) -> String {
    format!("ql:{{{shard}}}:used")
}

/// Every index of a shard, in the order that the scripts expect.
pub(super) fn indexes(shard: usize) -> Vec<String> {
    [retired, runs, dead, due, cards, uses, used].iter().map(|key| key(shard)).collect()
}

/// Written for a moment, to show that the shard takes writes.
pub(super) fn probe(shard: usize) -> String {
    format!("ql:{{{shard}}}:probe")
}

/// Set: a batch's unfinished runs.
pub(super) fn batch(shard: usize, batch: &ContentHash) -> String {
    format!("ql:{{{shard}}}:batch:{batch}")
}

/// Matches every [`blob`].
pub(super) const BLOBS: &str = "ql:blob:*";

/// Hash: `size`, and the chunks by number.
pub(super) fn blob(hash: &ContentHash) -> String {
    format!("ql:blob:{{{hash}}}")
}

pub(super) fn cached_step(key: &ContentHash) -> String {
    format!("ql:cache:{key}")
}

/// The prefix is that of format 1, and must stay.
pub(super) fn key_values(key: &str) -> String {
    format!("ql:shelf:{key}")
}
