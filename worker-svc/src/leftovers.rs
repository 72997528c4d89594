//! What an attempt stores before its output is accepted. No run refers to it yet, so deleting the run would not find it.

use questline_core::id::ContentHash;
use questline_core::port::{Lease, PortResult};
use questline_core::state::RunState;

use crate::Worker;

#[derive(Default)]
pub(crate) struct Leftovers {
    /// Only those that were not held before.
    pub(crate) blobs: Vec<ContentHash>,
    pub(crate) cache_key: Option<ContentHash>,
}

impl Worker {
    /// For an attempt that lost its lease. If the run goes on, the next attempt can use what this one stored.
    pub(crate) async fn remove_leftovers(
        &self,
        lease: &Lease,
        leftovers: Leftovers,
    ) -> PortResult<()> {
        let Leftovers { blobs, cache_key } = leftovers;
        let is_empty = blobs.is_empty() && cache_key.is_none();
        if is_empty || !self.is_abandoned(lease).await? {
            return Ok(());
        }
        if let Some(key) = cache_key {
            self.ports.cache.forget(&key).await?;
        }
        for blob in self.ports.runs.unshared(&lease.run_id, &blobs).await? {
            self.ports.outputs.remove(&blob).await?;
        }
        Ok(())
    }

    /// Whether the run is gone, or has ended with no output of this step.
    async fn is_abandoned(&self, lease: &Lease) -> PortResult<bool> {
        let runs = &self.ports.runs;
        let Some(run) = runs.load(&lease.run_id).await? else { return Ok(true) };
        let state = serde_json::from_slice::<RunState>(&run.state);
        let has_ended = state.is_ok_and(|state| state.end.is_some());
        Ok(has_ended && runs.output(&lease.run_id, lease.step).await?.is_none())
    }
}
