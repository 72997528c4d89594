//! The settings, and their defaults.

use std::collections::BTreeMap;
use std::path::PathBuf;

use questline_backend::telemetry::LogSettings;
use questline_backend::{
    BlobSettings, Cluster, NatsSettings, RedisSettings, Retention, S3Settings, Secret,
};
use questline_core::budget::Budget;
use questline_core::manifest::PackManifest;
use questline_core::pack::RegistryError;
use questline_core::request::{Language, Values};
use questline_core::seconds::Seconds;
use questline_net::llm::LlmSettings;
use questline_net::web::WebSettings;
use questline_router::{Access, RouterSettings, TitleSettings};
use questline_worker::WorkerSettings;
use serde::{Deserialize, Serialize};

use crate::Error;

const TEN_YEARS: Seconds = Seconds::new(10 * 365 * 86_400);

/// Every setting. `config/default.yaml` describes each field, with its default.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// Where local state lives.
    pub data_dir: Option<PathBuf>,
    /// A router's URL. With none, the engine runs in this process.
    pub server: Option<Secret>,
    /// A router takes any of several, joined by commas. A client sends the first.
    pub token: Option<Secret>,
    /// A YAML file of named tokens, each with a role. `questline tokens` writes it.
    pub tokens_file: Option<PathBuf>,
    /// The language of reports. With none, each follows its question.
    pub language: Option<Language>,
    /// How long a client waits for a router that has stopped answering.
    pub patience_seconds: Seconds,
    /// The message bus of a cluster.
    pub nats: NatsSettings,
    /// The store of a cluster's run state.
    pub redis: RedisSettings,
    /// An object store for blobs, in place of NATS.
    pub s3: S3Settings,
    /// A shared folder for blobs, where there is no object store.
    pub blobs: BlobSettings,
    /// How long runs, blobs and events are kept.
    pub retention: Retention,
    /// The router's limits and deadlines.
    pub router: RouterSettings,
    /// What watched titles may read, and where their alerts go.
    pub titles: TitleSettings,
    /// A worker's slots, memory and leases.
    pub worker: WorkerSettings,
    /// A run's context budget.
    pub budget: Budget,
    /// Where logs go, and how much.
    pub log: LogSettings,
    /// Parts of the engine that can be turned off.
    pub features: Features,
    /// Web search and fetching.
    pub web: WebSettings,
    /// The language model.
    pub llm: LlmSettings,
    /// Each pack's own settings, by its name.
    pub packs: BTreeMap<String, Values>,
    /// A NATS or Redis URL was given, and is not just the default.
    #[serde(skip)]
    pub(crate) names_servers: bool,
}

/// Parts of the engine that can be turned off.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Features {
    /// Reuse a step's output when its inputs are unchanged.
    pub cache: bool,
    /// Run lore's knowledge step beside its analysis.
    pub parallel_knowledge: bool,
    /// Fail a run when a hook fails.
    pub strict_hooks: bool,
    /// Write each event to the log.
    pub log_events: bool,
    /// Log each gate that fails.
    pub audit_gates: bool,
    /// Shorten background prose when the context budget runs low.
    pub compress_context: bool,
}

impl Default for Features {
    fn default() -> Self {
        Self {
            cache: true,
            parallel_knowledge: true,
            strict_hooks: false,
            log_events: true,
            audit_gates: true,
            compress_context: true,
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            data_dir: None,
            server: None,
            token: None,
            tokens_file: None,
            language: None,
            patience_seconds: Seconds::new(300),
            nats: NatsSettings::default(),
            redis: RedisSettings::default(),
            s3: S3Settings::default(),
            blobs: BlobSettings::default(),
            retention: Retention::default(),
            router: RouterSettings::default(),
            titles: TitleSettings::default(),
            worker: WorkerSettings::default(),
            budget: Budget::default(),
            log: LogSettings::default(),
            features: Features::default(),
            packs: BTreeMap::new(),
            web: WebSettings::default(),
            llm: LlmSettings::default(),
            names_servers: false,
        }
    }
}

impl Settings {
    pub(crate) fn data_folder(&self) -> PathBuf {
        let variable =
            |name| std::env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from);
        let shared =
            || variable("XDG_DATA_HOME").or(variable("HOME").map(|home| home.join(".local/share")));
        self.data_dir
            .clone()
            .unwrap_or_else(|| shared().unwrap_or_else(std::env::temp_dir).join("questline"))
    }

    pub(crate) fn cluster(&self) -> Cluster<'_> {
        let Self { nats, redis, s3, blobs, retention, worker, .. } = self;
        Cluster { nats, redis, s3, blobs, retention, ack_wait: worker.lease_seconds }
    }

    /// Who may call a router with these settings.
    pub(crate) fn access(&self) -> Result<Access, Error> {
        Access::new(&self.tokens(), self.tokens_file.as_deref()).map_err(Error::Invalid)
    }

    pub(super) fn tokens(&self) -> Vec<&str> {
        let tokens = self.token.iter().flat_map(|tokens| tokens.expose().split(','));
        tokens.map(str::trim).filter(|token| !token.is_empty()).collect()
    }

    /// The runs of `serve` are kept for good, unless the settings say how long.
    pub(crate) fn keep_runs_for_good(&mut self) {
        if self.retention.runs_seconds == Retention::default().runs_seconds {
            self.retention.runs_seconds = TEN_YEARS;
            self.retention.blobs_seconds = TEN_YEARS;
        }
    }

    pub(crate) fn check_packs(&self, packs: &[PackManifest]) -> Result<(), Error> {
        for (name, values) in &self.packs {
            let unknown =
                || RegistryError::unknown("pack", name, packs.iter().map(|pack| pack.name));
            let pack = packs.iter().find(|pack| pack.name == name).ok_or_else(unknown)?;
            pack.check_settings(values).map_err(Error::invalid)?;
        }
        Ok(())
    }

    /// A zero here would stall every run until its deadline.
    pub(super) fn check_counts(&self) -> Result<(), Error> {
        let counts = [
            ("router.max_attempts", self.router.max_attempts as usize),
            ("router.max_active_runs", self.router.max_active_runs),
            ("router.batch_window", self.router.batch_window),
            ("titles.at_once", self.titles.at_once),
            ("nats.replicas", self.nats.replicas),
            ("log.max_files", self.log.max_files),
        ];
        match counts.into_iter().find(|(_, count)| *count == 0) {
            Some((name, _)) => Err(Error::Invalid(format!("setting {name} must be 1 or more"))),
            None => Ok(()),
        }
    }
}
