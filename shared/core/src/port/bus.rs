//! The queues of steps, and the stream of events.

use std::time::Duration;

use async_trait::async_trait;
use futures::stream::BoxStream;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{PortResult, Room};
use crate::event::Event;
use crate::id::{RunId, SkillId, Traceparent};
use crate::message::{DoneMessage, StepMessage};

/// Identifies the bus's storage. It changes when that storage is lost and made again.
pub type Epoch = u64;

/// Which events to follow.
#[derive(Debug, Clone, Default)]
pub struct EventFilter {
    /// Only this run's.
    pub run: Option<RunId>,
    /// One of [`crate::event::EventKind::NAMES`].
    pub kind: Option<&'static str>,
    /// Start from the oldest event kept, not from now.
    pub replay: bool,
}

/// The state of one skill's queue.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Backlog {
    /// Steps that no worker has taken.
    pub waiting: u64,
    /// Steps that a worker holds.
    pub in_progress: u64,
    /// How long the first of the waiting steps has waited.
    pub oldest_seconds: f64,
}

/// What a worker says of itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WorkerCard {
    /// Tells it from other workers.
    pub name: String,
    /// Its release.
    pub version: String,
    /// When its process started.
    pub started_at: crate::Timestamp,
    /// What it runs.
    pub skills: Vec<SkillId>,
}

/// Sending a step or an event returns once the bus has stored it.
#[async_trait]
pub trait Bus: Send + Sync {
    /// Creates or updates the queues. Routers call it at the start and then regularly.
    async fn prepare(&self, skills: &[SkillId]) -> PortResult<Epoch>;

    /// Returns the message's sequence number.
    async fn send_step(&self, message: &StepMessage) -> PortResult<u64>;

    /// Whether that message is still queued or being worked on.
    async fn holds_step(&self, message: &StepMessage, sequence: u64) -> PortResult<bool>;

    /// Takes the message with this [`StepMessage::id`] off its queue, if it is still there.
    async fn withdraw_step(&self, id: &str, sequence: u64) -> PortResult<()>;

    /// A hint, which may be lost: the sweeper finds the outcome in the store.
    async fn send_done(&self, message: &DoneMessage) -> PortResult<()>;

    /// Each of those messages reaches one caller.
    async fn hear_done(&self) -> PortResult<BoxStream<'static, Box<dyn Delivery>>>;

    /// Publishes an event to every subscriber.
    async fn send_event(&self, event: &Event, traceparent: &Traceparent) -> PortResult<()>;

    /// Follows events, across restarts of the bus. Each item is an event's JSON.
    async fn events(&self, filter: EventFilter) -> PortResult<BoxStream<'static, bytes::Bytes>>;

    /// Runs as they end. A cheap hint, which can miss some.
    async fn run_ends(&self) -> PortResult<BoxStream<'static, RunId>>;

    /// A worker's end of one skill's queue.
    fn queue(&self, skill: &SkillId) -> Box<dyn Queue>;

    /// How much work waits for this skill.
    async fn backlog(&self, skill: &SkillId) -> PortResult<Backlog>;

    /// The oldest messages that the backlog counts as in progress, though their workers may be dead.
    async fn taken_steps(&self, skill: &SkillId, limit: usize) -> PortResult<Vec<StepMessage>>;

    /// Replies for this worker to each [`Bus::roll_call`], until the call is dropped.
    async fn attend(&self, card: &WorkerCard) -> PortResult<()>;

    /// The workers that reply within a short wait.
    async fn roll_call(&self) -> PortResult<Vec<WorkerCard>>;

    /// How full it is, if it can fill.
    async fn room(&self) -> PortResult<Option<Room>>;

    /// Whether the bus takes writes.
    async fn check(&self) -> PortResult<()>;
}

/// Where a worker takes one skill's steps from.
#[async_trait]
pub trait Queue: Send {
    /// At most `count` messages, as they arrive. The stream ends after a second or two.
    async fn pull(&mut self, count: usize) -> PortResult<BoxStream<'static, Box<dyn Delivery>>>;
}

/// A message that comes again unless it is settled. So a settlement that is lost does no harm, and none can fail.
#[async_trait]
pub trait Delivery: Send + Sync {
    /// The message's bytes.
    fn payload(&self) -> &[u8];

    /// Says that it is dealt with.
    async fn ack(&self);

    /// Hands it back, for anyone to take after `delay`.
    async fn nak(&self, delay: Duration);

    /// Says that work on it goes on.
    async fn keep(&self);

    /// Moves an unreadable message aside, where an operator can find it.
    async fn park(&self, reason: &str);
}
