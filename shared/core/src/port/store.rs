//! Where the state of runs is kept.

use std::time::Duration;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Card, Epoch, Found, PortResult, Room, Search};
use crate::Timestamp;
use crate::id::{ContentHash, RunId};
use crate::message::StepMessage;

/// A stored run. The store never looks inside the byte fields.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Snapshot {
    /// Rises by one with each commit.
    pub version: u64,
    /// The encoded `RunSpec`.
    pub spec: Vec<u8>,
    /// The encoded `RunState`.
    pub state: Vec<u8>,
    /// What the router last noted as published.
    pub receipt: Option<Vec<u8>>,
    /// By step: outcomes that the router has not yet taken.
    pub outcomes: Vec<(usize, Vec<u8>)>,
}

/// One atomic write to a run.
#[derive(Debug, Clone, Default)]
pub struct Change {
    /// The new encoded `RunState`.
    pub state: Vec<u8>,
    /// The events of this version.
    pub events: Vec<u8>,
    /// Each also discards that step's lease and outcome.
    pub slots: Vec<(usize, SlotChange)>,
    /// When the sweeper should next look at the run.
    pub due: Timestamp,
    /// The batch whose window the run counts against.
    pub batch: Option<ContentHash>,
    /// It no longer counts against its batch's window.
    pub has_ended: bool,
    /// It is listed as a dead letter.
    pub is_dead: bool,
    /// It had ended, and is going again.
    pub is_revived: bool,
    /// Its new entry in the index. A run that is created with none gets one from its spec and state.
    pub card: Option<Card>,
}

/// Whether workers may claim a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SlotChange {
    /// This dispatch of the step may be claimed.
    Open(u32),
    /// No dispatch may.
    Close,
}

/// The terms on which a new run is stored.
#[derive(Debug, Clone, Copy)]
pub struct Admission {
    /// Its place in lists.
    pub created_at: Timestamp,
    /// With no room, only a run that already exists is answered.
    pub has_room: bool,
    /// The most unfinished runs that its batch may have.
    pub batch_window: usize,
}

/// What came of storing a new run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Creation {
    /// It is stored.
    Created,
    /// A run with this id was stored before.
    Exists,
    /// There is no room, in all or in its batch.
    Full,
}

/// Which runs to list.
#[derive(Debug, Clone, Copy, Default)]
pub struct RunFilter {
    /// Only dead letters.
    pub dead_only: bool,
    /// Only runs created before this time.
    pub before: Option<Timestamp>,
    /// At most this many.
    pub limit: usize,
}

/// The router's side of the store.
#[async_trait]
pub trait RunStore: Send + Sync {
    /// Stores version 1.
    async fn create(
        &self,
        id: &RunId,
        spec: &[u8],
        change: &Change,
        admission: Admission,
    ) -> PortResult<Creation>;

    /// `None` when there is no such run.
    async fn load(&self, id: &RunId) -> PortResult<Option<Snapshot>>;

    /// Stores `version + 1`, only if `version` is still the latest.
    async fn commit(&self, id: &RunId, version: u64, change: &Change) -> PortResult<bool>;

    /// Records what has been published for the run.
    async fn note_receipt(&self, id: &RunId, receipt: &[u8]) -> PortResult<()>;

    /// For a run that has ended and published everything: the sweeper leaves it, and it expires after `retention`.
    async fn retire(
        &self,
        id: &RunId,
        version: u64,
        receipt: &[u8],
        retention: Duration,
    ) -> PortResult<()>;

    /// Stops sweeping a run whose state is gone.
    async fn forget(&self, id: &RunId) -> PortResult<()>;

    /// Deletes the run's state and every index entry of it.
    async fn remove(&self, id: &RunId) -> PortResult<()>;

    /// The events of each version after `after`, up to `through`.
    async fn events(&self, id: &RunId, after: u64, through: u64) -> PortResult<Vec<Vec<u8>>>;

    /// A step's encoded `StoredOutput`.
    async fn output(&self, id: &RunId, step: usize) -> PortResult<Option<Vec<u8>>>;

    /// Stores a step's output with no lease, for a restore. It does nothing when there is no such run.
    async fn put_output(&self, id: &RunId, step: usize, output: &[u8]) -> PortResult<()>;

    /// Those of the blobs that no output of any other run refers to.
    async fn unshared(&self, id: &RunId, blobs: &[ContentHash]) -> PortResult<Vec<ContentHash>>;

    /// For each of the first `steps` steps whose lease has not lapsed: how far it is.
    async fn progress(&self, id: &RunId, steps: usize) -> PortResult<Vec<Option<Progress>>>;

    /// Takes up to `limit` runs a shard that are due at `now`, and puts each off until `next`.
    async fn take_due(
        &self,
        now: Timestamp,
        next: Timestamp,
        limit: usize,
    ) -> PortResult<Vec<RunId>>;

    /// When the bus's epoch is not the one recorded, makes every unfinished run due, and each retired since `since`.
    async fn recover(&self, epoch: Epoch, since: Timestamp) -> PortResult<()>;

    /// How many runs are not retired.
    async fn active(&self) -> PortResult<usize>;

    /// How many unfinished runs count against the window of the batch that this run would join.
    async fn active_in_batch(&self, id: &RunId, batch: &ContentHash) -> PortResult<usize>;

    /// One page of the runs that match, and counts of them all.
    async fn search(&self, search: &Search) -> PortResult<Found>;

    /// Enters in the index the runs that an earlier release stored or ended.
    async fn complete_index(&self) -> PortResult<()>;

    /// Newest first, and then by falling id.
    async fn list(&self, filter: RunFilter) -> PortResult<Vec<RunId>>;

    /// The runs that it holds but cannot read, and so leaves out of its lists. [`RunStore::remove`] deletes them too.
    async fn damaged(&self) -> PortResult<Vec<RunId>> {
        Ok(Vec::new())
    }

    /// Drops the index entries of runs retired before this time.
    async fn trim(&self, retired_before: Timestamp) -> PortResult<()>;

    /// How full it is, if it has a place of its own that can fill.
    async fn room(&self) -> PortResult<Option<Room>>;

    /// Whether the store takes writes.
    async fn check(&self) -> PortResult<()>;
}

/// One worker's hold on one dispatch of a step. Its random token fences out every other holder.
#[derive(Debug, Clone, PartialEq)]
pub struct Lease {
    /// The run.
    pub run_id: RunId,
    /// The step's position in it.
    pub step: usize,
    /// Which dispatch of that step.
    pub dispatch: u32,
    /// Known only to this holder.
    pub token: u64,
    /// It lapses unless it is renewed within this time.
    pub length: Duration,
}

impl Lease {
    /// A lease on the step that this message names.
    pub fn on(message: &StepMessage, token: u64, length: Duration) -> Self {
        Self {
            run_id: message.run_id.clone(),
            step: message.step,
            dispatch: message.dispatch,
            token,
            length,
        }
    }
}

/// What came of asking for a lease.
#[derive(Debug, Clone, PartialEq)]
pub enum Claim {
    /// `outputs` are those asked for, in order.
    Granted {
        /// The encoded `RunSpec`.
        spec: Vec<u8>,
        /// The encoded `RunState`.
        state: Vec<u8>,
        /// `None` for a step that has none.
        outputs: Vec<Option<Vec<u8>>>,
    },
    /// Another worker holds it for this much longer.
    Held(Duration),
    /// This dispatch has its outcome, or was called off.
    Over,
    /// The run's state is gone.
    NoSuchRun,
}

/// How far a running step is.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Progress {
    /// What it is doing.
    pub stage: String,
    /// Units finished.
    pub done: u64,
    /// Units in this stage.
    pub total: u64,
}

/// The worker's side of the store: a step's lease and its output, and nothing else.
#[async_trait]
pub trait StepLeases: Send + Sync {
    /// A dispatch is run once. Claiming one whose lease ran out records [`crate::outcome::Outcome::LeaseLost`].
    async fn claim(&self, lease: &Lease, needs: &[usize]) -> PortResult<Claim>;

    /// False when the lease is no longer held.
    async fn renew(&self, lease: &Lease, progress: &Progress) -> PortResult<bool>;

    /// Hands the dispatch back unspent.
    async fn release(&self, lease: &Lease) -> PortResult<()>;

    /// False when the lease is no longer held, and then nothing is written.
    async fn complete(
        &self,
        lease: &Lease,
        outcome: &[u8],
        output: Option<&[u8]>,
    ) -> PortResult<bool>;
}
