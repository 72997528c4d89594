//! Questline's planner, run state machine and HTTP API.

mod background;
mod census;
mod driver;
mod error;
mod files;
mod gaps;
pub mod hooks;
pub mod http;
mod machine;
mod metrics;
mod model_planner;
mod planner;
mod publish;
mod runs;
mod settings;
mod submit;
mod view;
mod waiters;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

pub use error::RouterError;
pub use model_planner::ModelPlanner;
pub use planner::KeywordPlanner;
use questline_core::hook::Hooks;
use questline_core::id::SkillId;
use questline_core::manifest::PackManifest;
use questline_core::metrics::Load;
use questline_core::plan::Planner;
use questline_core::port::{PortResult, Ports};
use questline_knowledge::KnowledgeBase;
pub use settings::{Pinned, RouterSettings};
pub use submit::Submission;
pub use view::{RunStatus, RunView, StepPhase, StepView};

/// What a router is made from.
pub struct RouterParts {
    pub ports: Ports,
    pub packs: Vec<PackManifest>,
    pub planner: Arc<dyn Planner>,
    pub hooks: Hooks,
    pub settings: RouterSettings,
    pub pinned: Pinned,
    pub knowledge_base: Arc<KnowledgeBase>,
}

/// Decides what runs next. Replicas are interchangeable: nothing here outlasts a request but caches and locks.
pub struct Router {
    ports: Ports,
    packs: Vec<PackManifest>,
    planner: Arc<dyn Planner>,
    hooks: Hooks,
    settings: RouterSettings,
    pinned: Pinned,
    knowledge_base: Arc<KnowledgeBase>,
    gaps: gaps::Noted,
    /// The bus's epoch, as last seen.
    epoch: AtomicU64,
    /// Unfinished runs: the store's last count, with those accepted and ended here since.
    active: AtomicUsize,
    steps_heard: AtomicU64,
    turns: driver::Turns,
    waiters: waiters::Waiters,
    metrics: metrics::Metrics,
}

impl Router {
    /// Creates the queues. Runs move only while [`Router::run`] does.
    pub async fn start(parts: RouterParts) -> PortResult<Arc<Self>> {
        let RouterParts { ports, packs, planner, hooks, settings, pinned, knowledge_base } = parts;
        let router = Self {
            ports,
            packs,
            planner,
            hooks,
            settings,
            pinned,
            knowledge_base,
            gaps: gaps::Noted::default(),
            epoch: AtomicU64::default(),
            active: AtomicUsize::default(),
            steps_heard: AtomicU64::default(),
            turns: driver::Turns::default(),
            waiters: waiters::Waiters::default(),
            metrics: metrics::Metrics::default(),
        };
        router.packs.iter().for_each(|pack| router.metrics.declare(pack));
        router.watch_servers().await?;
        Ok(Arc::new(router))
    }

    pub fn settings(&self) -> &RouterSettings {
        &self.settings
    }

    pub fn activity(&self) -> Load {
        Load { in_hand: self.unfinished_runs(), steps: self.steps_heard.load(Ordering::Relaxed) }
    }

    fn unfinished_runs(&self) -> usize {
        self.active.load(Ordering::Relaxed)
    }

    pub fn packs(&self) -> &[PackManifest] {
        &self.packs
    }

    fn skills(&self) -> Vec<SkillId> {
        let steps = self
            .packs
            .iter()
            .flat_map(|pack| pack.steps.iter().map(|step| SkillId::new(pack.name, step.skill)));
        steps.flatten().collect()
    }
}
