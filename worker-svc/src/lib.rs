//! Pulls Questline's steps and runs their skills. A worker keeps nothing that it cannot rebuild.

mod admission;
mod attempt;
mod cache;
mod execute;
mod material;
mod metrics;
mod watch;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use futures::StreamExt;
use questline_core::id::SkillId;
use questline_core::metrics::Load;
use questline_core::pack::{Registry, RegistryError};
use questline_core::port::Ports;
use questline_core::seconds::Seconds;
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

const AFTER_A_FAULT: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WorkerSettings {
    /// Steps at once, for each skill that reads no files.
    pub slots: u16,
    /// Steps at once, for each skill that reads files.
    pub file_slots: u16,
    /// The most input that running steps may hold between them. A larger input runs by itself.
    pub max_input_bytes: u64,
    /// Corpus indexes and embeddings kept in memory.
    pub index_cache_bytes: u64,
    /// How long a silent worker keeps its steps.
    pub lease_seconds: Seconds,
    pub step_deadline_seconds: Seconds,
    /// How long running steps get to finish after SIGTERM, before they are handed back.
    pub drain_seconds: Seconds,
    /// Steps that ignored cancellation and still hold a thread. At this many, the worker drains and exits.
    pub max_hung_steps: usize,
}

impl Default for WorkerSettings {
    fn default() -> Self {
        Self {
            slots: 64,
            file_slots: 2,
            max_input_bytes: 1 << 30,
            index_cache_bytes: 512 << 20,
            lease_seconds: Seconds::new(15),
            step_deadline_seconds: Seconds::new(1800),
            drain_seconds: Seconds::new(20),
            max_hung_steps: 8,
        }
    }
}

/// What a worker is made from.
pub struct WorkerParts {
    pub ports: Ports,
    pub registry: Arc<Registry>,
    /// With none, it serves every skill.
    pub skills: Vec<SkillId>,
    pub settings: WorkerSettings,
    /// Names the build in cache keys. With none, the step cache is off.
    pub code_version: Option<String>,
}

/// The worker stopped by itself, because only a restart frees the threads of hung steps.
#[derive(Debug, Clone, Copy, thiserror::Error)]
#[error("too many steps ignored cancellation; start this worker again")]
pub struct TooManyHung;

pub struct Worker {
    ports: Ports,
    registry: Arc<Registry>,
    /// Each skill served, with its slots.
    skills: Vec<(SkillId, u16)>,
    settings: WorkerSettings,
    code_version: Option<String>,
    admission: admission::Admission,
    metrics: metrics::Metrics,
    /// One for each skill served, and one for each message in hand.
    tasks: TaskTracker,
    steps_taken: AtomicU64,
    /// No new step starts.
    draining: CancellationToken,
    /// The time to drain is up: running steps are handed back.
    evicting: CancellationToken,
}

impl Worker {
    pub fn new(parts: WorkerParts) -> Result<Arc<Self>, RegistryError> {
        let WorkerParts { ports, registry, mut skills, settings, code_version } = parts;
        if skills.is_empty() {
            skills.extend(registry.skills().into_iter().map(|(id, _)| id.clone()));
        }
        skills.sort();
        skills.dedup();
        let with_slots = |id: SkillId| {
            let slots = if registry.resolve(&id)?.reads_files {
                settings.file_slots
            } else {
                settings.slots
            };
            Ok((id, slots.max(1)))
        };
        Ok(Arc::new(Self {
            skills: skills.into_iter().map(with_slots).collect::<Result<_, _>>()?,
            admission: admission::Admission::new(settings.max_input_bytes),
            metrics: metrics::Metrics::default(),
            tasks: TaskTracker::new(),
            steps_taken: AtomicU64::default(),
            draining: CancellationToken::new(),
            evicting: CancellationToken::new(),
            ports,
            registry,
            settings,
            code_version,
        }))
    }

    /// Works until `stop`, then drains.
    pub async fn run(self: Arc<Self>, stop: CancellationToken) -> Result<(), TooManyHung> {
        let tasks = &self.tasks;
        for (skill, slots) in &self.skills {
            tasks.spawn(self.clone().serve(skill.clone(), usize::from(*slots)));
        }
        tasks.close();
        let result = tokio::select! {
            () = stop.cancelled() => Ok(()),
            () = self.draining.cancelled() => Err(TooManyHung),
            never = self.attend() => match never {},
        };
        self.draining.cancel();
        if tokio::time::timeout(self.settings.drain_seconds.duration(), tasks.wait()).await.is_err()
        {
            self.evicting.cancel();
            tasks.wait().await;
        }
        result
    }

    async fn attend(&self) -> std::convert::Infallible {
        let host = std::env::var("HOSTNAME").unwrap_or_else(|_| "worker".to_owned());
        let card = questline_core::port::WorkerCard {
            name: format!("{host}, process {}", std::process::id()),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            started_at: questline_core::now(),
            skills: self.skills.iter().map(|(skill, _)| skill.clone()).collect(),
        };
        loop {
            if let Err(error) = self.ports.bus.attend(&card).await {
                tracing::debug!(%error, "cannot answer roll calls");
            }
            tokio::time::sleep(AFTER_A_FAULT).await;
        }
    }

    /// Whether it can take work, or why not.
    pub async fn readiness(&self) -> Result<(), String> {
        if self.draining.is_cancelled() {
            return Err("draining".to_owned());
        }
        self.ports.check().await.map_err(|error| error.to_string())
    }

    pub fn activity(&self) -> Load {
        Load {
            in_hand: self.tasks.len().saturating_sub(self.skills.len()),
            steps: self.steps_taken.load(Ordering::Relaxed),
        }
    }

    /// In the OpenMetrics text format.
    pub fn metrics(&self) -> String {
        self.metrics.text()
    }

    /// Asks only for as many messages as there are free slots, so that no work waits here while another worker idles.
    async fn serve(self: Arc<Self>, skill: SkillId, slots: usize) {
        let (mut queue, slots) = (self.ports.bus.queue(&skill), Arc::new(Semaphore::new(slots)));
        let mut was_failing = false;
        loop {
            let has_room = async {
                self.admission.until_shared().await;
                drop(slots.acquire().await);
            };
            if self.draining.run_until_cancelled(has_room).await.is_none() {
                return;
            }
            let mut deliveries = match queue.pull(slots.available_permits()).await {
                Ok(deliveries) => deliveries,
                Err(error) => {
                    if !std::mem::replace(&mut was_failing, true) {
                        tracing::warn!(%skill, %error, "cannot pull steps; trying on");
                    }
                    tokio::time::sleep(AFTER_A_FAULT).await;
                    continue;
                }
            };
            was_failing = false;
            // Even a draining worker reads the pull to its end, to hand back what is on its way.
            while let Some(delivery) = deliveries.next().await {
                self.steps_taken.fetch_add(1, Ordering::Relaxed);
                let (worker, slot) = (self.clone(), slots.clone().try_acquire_owned());
                self.tasks.spawn(async move {
                    worker.handle(delivery).await;
                    drop(slot);
                });
            }
        }
    }
}
