//! What the services need from the outside world. Any call may fail after it took effect, so each is safe to repeat.

mod blobs;
mod bus;
mod error;
mod key_values;
mod store;
mod tables;

use std::sync::Arc;

pub use blobs::{Blobs, ByteStream, StepCache};
pub use bus::{Backlog, Bus, Delivery, Epoch, EventFilter, Queue, WorkerCard};
pub use error::{PortError, PortResult};
pub use key_values::KeyValueStore;
pub use store::{
    Admission, Change, Claim, Creation, Lease, Progress, RunFilter, RunStore, SlotChange, Snapshot,
    StepLeases,
};
pub use tables::{KeptFiles, Tables};

/// One implementation of each port.
#[derive(Clone)]
pub struct Ports {
    /// Steps and events.
    pub bus: Arc<dyn Bus>,
    /// Run state, for routers.
    pub runs: Arc<dyn RunStore>,
    /// Run state, for workers.
    pub leases: Arc<dyn StepLeases>,
    /// Uploaded files. The client still has them, so they can be lost.
    pub inputs: Arc<dyn Blobs>,
    /// Large outputs and reports.
    pub outputs: Arc<dyn Blobs>,
    /// Results of earlier steps.
    pub cache: Arc<dyn StepCache>,
    /// Knowledge and the crawler's state.
    pub key_values: Arc<dyn KeyValueStore>,
    /// Titles, and other records that never expire.
    pub tables: Arc<dyn Tables>,
    /// Their files.
    pub kept: Arc<dyn KeptFiles>,
}

impl Ports {
    /// Whether the bus and the store both answer.
    pub async fn check(&self) -> PortResult<()> {
        futures::try_join!(self.bus.check(), self.runs.check()).map(drop)
    }
}
