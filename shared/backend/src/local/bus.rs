//! Queues and events in memory.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use futures::channel::mpsc::{UnboundedSender, unbounded};
use futures::stream::BoxStream;
use futures::{StreamExt, stream};
use questline_core::event::Event;
use questline_core::id::{RunId, SkillId, Traceparent};
use questline_core::message::{DoneMessage, StepMessage, decode, encode};
use questline_core::port::{
    Backlog, Bus, Delivery, Epoch, EventFilter, PortResult, Queue, Room, WorkerCard,
};
use tokio::sync::Notify;

use super::atomic::lock;

const PULL_LENGTH: Duration = Duration::from_millis(250);
static EPOCH: std::sync::LazyLock<Epoch> = std::sync::LazyLock::new(questline_core::now);
const EVENTS_KEPT: usize = 10_000;

#[derive(Default)]
pub(super) struct MemoryBus {
    queues: Mutex<HashMap<SkillId, Arc<MemoryQueue>>>,
    done: Arc<MemoryQueue>,
    events: Mutex<Events>,
    workers: Mutex<Vec<WorkerCard>>,
}

#[derive(Default)]
struct Events {
    kept: VecDeque<Event>,
    followers: Vec<UnboundedSender<Event>>,
}

impl MemoryBus {
    fn named(&self, skill: &SkillId) -> Arc<MemoryQueue> {
        lock(&self.queues).entry(skill.clone()).or_default().clone()
    }

    fn follow(&self, filter: EventFilter) -> BoxStream<'static, Event> {
        let (sender, later) = unbounded();
        let mut events = lock(&self.events);
        events.followers.push(sender);
        let earlier = if filter.replay { events.kept.clone() } else { VecDeque::new() };
        let is_wanted = move |event: &Event| {
            let is_of_run = filter.run.as_ref().is_none_or(|run| *run == event.run_id);
            std::future::ready(
                is_of_run && filter.kind.is_none_or(|kind| kind == event.kind.name()),
            )
        };
        stream::iter(earlier).chain(later).filter(is_wanted).boxed()
    }
}

#[async_trait]
impl Bus for MemoryBus {
    async fn prepare(&self, _skills: &[SkillId]) -> PortResult<Epoch> {
        // Messages do not outlive the process, so each process has an epoch of its own.
        Ok(*EPOCH)
    }

    async fn send_step(&self, message: &StepMessage) -> PortResult<u64> {
        Ok(self.named(&message.skill).push(encode(message)))
    }

    async fn holds_step(&self, message: &StepMessage, sequence: u64) -> PortResult<bool> {
        Ok(lock(&self.named(&message.skill).contents).unsettled.contains(&sequence))
    }

    async fn withdraw_step(&self, id: &str, sequence: u64) -> PortResult<()> {
        let is_it = |(at, payload): &(u64, Bytes)| {
            *at == sequence && decode::<StepMessage>(payload).is_ok_and(|step| step.id() == id)
        };
        for queue in lock(&self.queues).values() {
            let mut contents = lock(&queue.contents);
            if let Some(place) = contents.ready.iter().position(is_it) {
                contents.ready.remove(place);
                contents.unsettled.remove(&sequence);
            }
        }
        Ok(())
    }

    async fn send_done(&self, message: &DoneMessage) -> PortResult<()> {
        self.done.push(encode(message));
        Ok(())
    }

    async fn hear_done(&self) -> PortResult<BoxStream<'static, Box<dyn Delivery>>> {
        Ok(stream::repeat(self.done.clone()).then(MemoryQueue::take).boxed())
    }

    async fn send_event(&self, event: &Event, _traceparent: &Traceparent) -> PortResult<()> {
        let mut events = lock(&self.events);
        events.followers.retain(|follower| follower.unbounded_send(event.clone()).is_ok());
        if events.kept.len() == EVENTS_KEPT {
            events.kept.pop_front();
        }
        events.kept.push_back(event.clone());
        Ok(())
    }

    async fn events(&self, filter: EventFilter) -> PortResult<BoxStream<'static, Bytes>> {
        Ok(self.follow(filter).map(|event| encode(&event).into()).boxed())
    }

    async fn run_ends(&self) -> PortResult<BoxStream<'static, RunId>> {
        Ok(self
            .follow(EventFilter { kind: Some("run_end"), ..Default::default() })
            .map(|event| event.run_id)
            .boxed())
    }

    fn queue(&self, skill: &SkillId) -> Box<dyn Queue> {
        Box::new(Puller(self.named(skill)))
    }

    async fn backlog(&self, skill: &SkillId) -> PortResult<Backlog> {
        let queue = self.named(skill);
        let Contents { ready, unsettled, .. } = &*lock(&queue.contents);
        let oldest = ready
            .front()
            .and_then(|(_, payload)| serde_json::from_slice::<StepMessage>(payload).ok());
        Ok(Backlog {
            waiting: ready.len() as u64,
            in_progress: unsettled.len().saturating_sub(ready.len()) as u64,
            oldest_seconds: oldest.map_or(0.0, |step| {
                questline_core::now().saturating_sub(step.sent_at) as f64 / 1e3
            }),
        })
    }

    /// Here a message is queued again as soon as its worker drops it.
    async fn taken_steps(&self, _skill: &SkillId, _limit: usize) -> PortResult<Vec<StepMessage>> {
        Ok(Vec::new())
    }

    async fn attend(&self, card: &WorkerCard) -> PortResult<()> {
        lock(&self.workers).push(card.clone());
        std::future::pending().await
    }

    async fn roll_call(&self) -> PortResult<Vec<WorkerCard>> {
        Ok(lock(&self.workers).clone())
    }

    async fn room(&self) -> PortResult<Option<Room>> {
        Ok(None)
    }

    async fn check(&self) -> PortResult<()> {
        Ok(())
    }
}

#[derive(Default)]
struct MemoryQueue {
    contents: Mutex<Contents>,
    arrival: Notify,
}

#[derive(Default)]
struct Contents {
    ready: VecDeque<(u64, Bytes)>,
    unsettled: HashSet<u64>,
    last_sequence: u64,
}

impl MemoryQueue {
    fn push(&self, payload: Vec<u8>) -> u64 {
        let sequence = {
            let mut contents = lock(&self.contents);
            contents.last_sequence += 1;
            let sequence = contents.last_sequence;
            contents.unsettled.insert(sequence);
            sequence
        };
        self.offer(sequence, payload.into());
        sequence
    }

    fn offer(&self, sequence: u64, payload: Bytes) {
        lock(&self.contents).ready.push_back((sequence, payload));
        self.arrival.notify_one();
    }

    async fn take(self: Arc<Self>) -> Box<dyn Delivery> {
        loop {
            let next = lock(&self.contents).ready.pop_front();
            if let Some((sequence, payload)) = next {
                return Box::new(MemoryDelivery {
                    queue: self,
                    sequence,
                    payload,
                    is_answered: AtomicBool::new(false),
                });
            }
            self.arrival.notified().await;
        }
    }
}

struct Puller(Arc<MemoryQueue>);

#[async_trait]
impl Queue for Puller {
    async fn pull(&mut self, count: usize) -> PortResult<BoxStream<'static, Box<dyn Delivery>>> {
        let deliveries = stream::repeat(self.0.clone()).take(count).then(MemoryQueue::take);
        Ok(deliveries.take_until(tokio::time::sleep(PULL_LENGTH)).boxed())
    }
}

struct MemoryDelivery {
    queue: Arc<MemoryQueue>,
    sequence: u64,
    payload: Bytes,
    is_answered: AtomicBool,
}

#[async_trait]
impl Delivery for MemoryDelivery {
    fn payload(&self) -> &[u8] {
        &self.payload
    }

    async fn ack(&self) {
        self.is_answered.store(true, Ordering::Relaxed);
        lock(&self.queue.contents).unsettled.remove(&self.sequence);
    }

    async fn nak(&self, delay: Duration) {
        self.is_answered.store(true, Ordering::Relaxed);
        let queue = self.queue.clone();
        let sequence = self.sequence;
        let payload = self.payload.clone();
        tokio::spawn(async move {
            tokio::time::sleep(delay).await;
            queue.offer(sequence, payload);
        });
    }

    /// Here a message comes again only when its holder drops it.
    async fn keep(&self) {}

    async fn park(&self, reason: &str) {
        tracing::error!(reason, payload = %String::from_utf8_lossy(&self.payload), "set a message aside");
        self.ack().await;
    }
}

impl Drop for MemoryDelivery {
    fn drop(&mut self) {
        if !*self.is_answered.get_mut() {
            self.queue.offer(self.sequence, self.payload.clone());
        }
    }
}
