//! The worker's parts, and its loop that pulls messages.

use std::fs::File;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use futures::StreamExt;
use questline_core::id::SkillId;
use questline_core::metrics::Load;
use questline_core::pack::{Registry, RegistryError};
use questline_core::port::Ports;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::admission::Admission;
use crate::metrics::Metrics;
use crate::settings::WorkerSettings;

pub(crate) const PAUSE_AFTER_FAULT: Duration = Duration::from_millis(500);

/// What a worker is made from.
#[derive(Clone)]
pub struct WorkerParts {
    /// The bus and the stores.
    pub ports: Ports,
    /// The packs whose skills it can run.
    pub registry: Arc<Registry>,
    /// The skills to serve. With none, it serves every skill.
    pub skills: Vec<SkillId>,
    /// Its limits and timers.
    pub settings: WorkerSettings,
    /// Names the build in cache keys. With none, the step cache is off.
    pub code_version: Option<String>,
    /// How many bytes a file unpacks to. It may stop counting at the number that it is given.
    pub unpacked_bytes: fn(&File, u64) -> u64,
}

/// The worker stopped by itself, because only a restart frees the threads of hung steps.
#[derive(Debug, Clone, Copy, thiserror::Error)]
#[error("too many steps ignored cancellation; start this worker again")]
pub struct TooManyHung;

/// Runs the steps of some skills, several at once.
pub struct Worker {
    pub(crate) ports: Ports,
    pub(crate) registry: Arc<Registry>,
    /// Each skill served, with its slots.
    skills: Vec<(SkillId, u16)>,
    pub(crate) settings: WorkerSettings,
    pub(crate) code_version: Option<String>,
    pub(crate) unpacked_bytes: fn(&File, u64) -> u64,
    pub(crate) admission: Admission,
    pub(crate) metrics: Metrics,
    /// One for each skill served, and one for each message in hand.
    tasks: TaskTracker,
    steps_taken: AtomicU64,
    /// No new step starts.
    pub(crate) draining: CancellationToken,
    /// The time to drain is up: running steps are handed back.
    pub(crate) evicting: CancellationToken,
}

impl Worker {
    /// Fails when a skill to serve is not in the registry.
    pub fn new(parts: WorkerParts) -> Result<Arc<Self>, RegistryError> {
        let WorkerParts { ports, registry, mut skills, settings, code_version, unpacked_bytes } =
            parts;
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
            admission: Admission::new(settings.max_input_bytes),
            metrics: Metrics::default(),
            tasks: TaskTracker::new(),
            steps_taken: AtomicU64::default(),
            draining: CancellationToken::new(),
            evicting: CancellationToken::new(),
            ports,
            registry,
            settings,
            code_version,
            unpacked_bytes,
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
            never = self.answer_roll_calls() => match never {},
        };
        self.draining.cancel();
        let time_to_drain = self.settings.drain_seconds.duration();
        if tokio::time::timeout(time_to_drain, tasks.wait()).await.is_err() {
            self.evicting.cancel();
            tasks.wait().await;
        }
        result
    }

    async fn answer_roll_calls(&self) -> std::convert::Infallible {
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
            tokio::time::sleep(PAUSE_AFTER_FAULT).await;
        }
    }

    /// Whether it can take work, or why not.
    pub async fn readiness(&self) -> Result<(), String> {
        if self.draining.is_cancelled() {
            return Err("draining".to_owned());
        }
        self.ports.check().await.map_err(|error| error.to_string())
    }

    /// How many messages it holds, and how many it has taken.
    pub fn activity(&self) -> Load {
        Load {
            in_hand: self.tasks.len().saturating_sub(self.skills.len()),
            steps: self.steps_taken.load(Ordering::Relaxed),
        }
    }

    /// Its metrics, in the OpenMetrics text format.
    pub fn metrics(&self) -> String {
        self.metrics.text()
    }

    /// Asks only for as many messages as there are free slots, so that no work waits here while another worker idles.
    async fn serve(self: Arc<Self>, skill: SkillId, slots: usize) {
        let mut queue = self.ports.bus.queue(&skill);
        let slots = Arc::new(Semaphore::new(slots));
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
                    if !was_failing {
                        tracing::warn!(%skill, %error, "cannot pull steps; trying on");
                    }
                    was_failing = true;
                    tokio::time::sleep(PAUSE_AFTER_FAULT).await;
                    continue;
                }
            };
            was_failing = false;
            // Even a draining worker reads the pull to its end, to hand back what is on its way.
            while let Some(delivery) = deliveries.next().await {
                self.steps_taken.fetch_add(1, Ordering::Relaxed);
                let worker = self.clone();
                let slot = slots.clone().try_acquire_owned();
                self.tasks.spawn(async move {
                    worker.handle(delivery).await;
                    drop(slot);
                });
            }
        }
    }
}
