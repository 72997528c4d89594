//! What the services need from the outside world. Any call may fail after it took effect, so each is safe to repeat.

mod blobs;
mod bus;
mod error;
mod index;
mod key_values;
mod output;
mod room;
mod store;
mod tables;

use std::sync::Arc;

pub use blobs::{Blobs, ByteStream, StepCache};
pub use bus::{Backlog, Bus, Delivery, Epoch, EventFilter, Queue, WorkerCard};
pub use error::{PortError, PortResult, is_disk_full};
pub use index::{Card, Found, Order, Search, Standing};
pub use key_values::KeyValueStore;
pub use output::{blobs_of, cache_key_of, encode_output};
pub use room::Room;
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
    /// Whether the bus, the store and the blob store all take writes.
    pub async fn check(&self) -> PortResult<()> {
        futures::try_join!(self.bus.check(), self.runs.check(), self.outputs.check()).map(drop)
    }

    /// How full each store is. One that does not answer is left out, since [`Ports::check`] reports it.
    pub async fn rooms(&self) -> Vec<Room> {
        let (runs, bus, blobs) =
            futures::join!(self.runs.room(), self.bus.room(), self.outputs.room());
        [runs, bus, blobs].into_iter().flatten().flatten().collect()
    }
}
