//! The router's parts and shared state. Each of its jobs adds methods in a file of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use questline_api::Info;
use questline_api::PackView;
use questline_core::hook::Hooks;
use questline_core::id::{ContentHash, RunId, SkillId};
use questline_core::manifest::PackManifest;
use questline_core::metrics::Load;
use questline_core::plan::Planner;
use questline_core::port::{PortResult, Ports};
use questline_knowledge::KnowledgeBase;

use crate::access::InputQuota;
use crate::gaps::FlaggedGaps;
use crate::metrics::Metrics;
use crate::paid_planning::Place;
use crate::run_locks::RunLocks;
use crate::settings::{Pinned, RouterSettings};
use crate::storage::Storage;
use crate::turns::Turns;
use crate::waiters::Waiters;

/// What a router is made from.
pub struct RouterParts {
    /// The bus and the stores.
    pub ports: Ports,
    /// The packs that it can plan runs for. The first is the default.
    pub packs: Vec<PackManifest>,
    /// What the same packs take, as clients see it.
    pub pack_views: Vec<PackView>,
    /// Chooses a pack and an intent for each question.
    pub planner: Arc<dyn Planner>,
    /// Called for each event, before it is committed.
    pub hooks: Hooks,
    /// Its limits and timers.
    pub settings: RouterSettings,
    /// What it fixes for each run that it accepts.
    pub pinned: Pinned,
    /// Each run is tied to the latest version of this.
    pub knowledge_base: Arc<KnowledgeBase>,
    /// False in a process whose runs end with it. A title's run is then deleted once it has been taken in.
    pub keeps_runs: bool,
}

/// Decides what runs next. Replicas are interchangeable: nothing here outlasts a request but caches and locks.
pub struct Router {
    pub(crate) ports: Ports,
    pub(crate) packs: Vec<PackManifest>,
    pub(crate) pack_views: Vec<PackView>,
    pub(crate) planner: Arc<dyn Planner>,
    pub(crate) hooks: Hooks,
    pub(crate) settings: RouterSettings,
    pub(crate) pinned: Pinned,
    pub(crate) knowledge_base: Arc<KnowledgeBase>,
    pub(crate) keeps_runs: bool,
    pub(crate) gaps: FlaggedGaps,
    /// The bus's epoch, as last seen. It changes when NATS loses its streams.
    pub(crate) epoch: AtomicU64,
    /// Unfinished runs: the store's last count, with those accepted and ended here since.
    pub(crate) active: AtomicUsize,
    pub(crate) steps_heard: AtomicU64,
    pub(crate) run_locks: RunLocks,
    /// The runs for which a paid planner is being asked.
    pub(crate) planning: Turns<RunId, Place>,
    /// The uploads that are being stored.
    pub(crate) storing: Turns<ContentHash>,
    pub(crate) storage: Storage,
    pub(crate) input_quota: InputQuota,
    pub(crate) waiters: Waiters,
    pub(crate) metrics: Metrics,
}

impl Router {
    /// Creates the queues. Runs move only while [`Router::run`] does.
    pub async fn start(parts: RouterParts) -> PortResult<Arc<Self>> {
        let RouterParts {
            ports,
            packs,
            pack_views,
            planner,
            hooks,
            settings,
            pinned,
            knowledge_base,
            keeps_runs,
        } = parts;
        let router = Self {
            ports,
            packs,
            pack_views,
            planner,
            hooks,
            settings,
            pinned,
            knowledge_base,
            keeps_runs,
            gaps: FlaggedGaps::default(),
            epoch: AtomicU64::default(),
            active: AtomicUsize::default(),
            steps_heard: AtomicU64::default(),
            run_locks: RunLocks::default(),
            planning: Turns::default(),
            storing: Turns::default(),
            storage: Storage::default(),
            input_quota: InputQuota::default(),
            waiters: Waiters::default(),
            metrics: Metrics::default(),
        };
        for pack in &router.packs {
            router.metrics.declare(pack);
        }
        router.watch_servers().await?;
        // A full store is no reason to stop: runs must finish, and be deleted. `run` logs it.
        let _ = router.measure_storage().await;
        Ok(Arc::new(router))
    }

    /// The files, inputs and settings of each pack.
    pub fn pack_views(&self) -> &[PackView] {
        &self.pack_views
    }

    /// Its limits and timers.
    pub fn settings(&self) -> &RouterSettings {
        &self.settings
    }

    /// The packs that it can plan runs for.
    pub fn packs(&self) -> &[PackManifest] {
        &self.packs
    }

    /// What clients are told of its version and limits.
    pub fn info(&self) -> Info {
        Info {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            batch_window: self.settings.batch_window,
            max_upload_bytes: self.settings.max_upload_bytes,
            trace_url: self.settings.trace_url.clone(),
        }
    }

    /// How many runs are unfinished, and how many steps it has heard of.
    pub fn activity(&self) -> Load {
        Load { in_hand: self.unfinished_runs(), steps: self.steps_heard.load(Ordering::Relaxed) }
    }

    pub(crate) fn unfinished_runs(&self) -> usize {
        self.active.load(Ordering::Relaxed)
    }

    pub(crate) fn skills(&self) -> Vec<SkillId> {
        let mut skills = Vec::new();
        for pack in &self.packs {
            let ids = pack.steps.iter().filter_map(|step| SkillId::new(pack.name, step.skill).ok());
            skills.extend(ids);
        }
        skills
    }
}
