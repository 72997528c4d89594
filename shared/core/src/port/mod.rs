//! What the services need from the outside world. Any call may fail after it took effect, so each is safe to repeat.

mod blobs;
mod bus;
mod key_values;
mod store;

use std::fmt::Display;
use std::sync::Arc;

pub use blobs::{Blobs, ByteStream, StepCache};
pub use bus::{Backlog, Bus, Delivery, Epoch, EventFilter, Queue, WorkerCard};
pub use key_values::KeyValueStore;
pub use store::{
    Admission, Change, Claim, Creation, Lease, Progress, RunFilter, RunStore, SlotChange, Snapshot,
    StepLeases,
};

/// A server could not be reached, or refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{service}: {problem}")]
pub struct PortError {
    pub service: &'static str,
    pub problem: String,
}

impl PortError {
    pub fn new(service: &'static str, problem: impl Display) -> Self {
        Self { service, problem: problem.to_string() }
    }
}

pub type PortResult<T> = Result<T, PortError>;

#[derive(Clone)]
pub struct Ports {
    pub bus: Arc<dyn Bus>,
    pub runs: Arc<dyn RunStore>,
    pub leases: Arc<dyn StepLeases>,
    /// Uploaded files. The client still has them, so they can be lost.
    pub inputs: Arc<dyn Blobs>,
    /// Large outputs and reports.
    pub outputs: Arc<dyn Blobs>,
    pub cache: Arc<dyn StepCache>,
    pub key_values: Arc<dyn KeyValueStore>,
}

impl Ports {
    /// Whether the bus and the store both answer.
    pub async fn check(&self) -> PortResult<()> {
        futures::try_join!(self.bus.check(), self.runs.check()).map(drop)
    }
}
