//! Settings, highest first: flags, `QUESTLINE_*` or `MSO_*` variables, a YAML file, defaults.

mod layers;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use questline_backend::telemetry::LogSettings;
use questline_backend::{Cluster, NatsSettings, RedisSettings, Retention, S3Settings, Secret};
use questline_core::budget::Budget;
use questline_core::manifest::PackManifest;
use questline_core::pack::RegistryError;
use questline_core::request::{Language, Values};
use questline_core::seconds::Seconds;
use questline_net::llm::LlmSettings;
use questline_net::web::WebSettings;
use questline_router::RouterSettings;
use questline_worker::WorkerSettings;
use serde::{Deserialize, Serialize};

pub(crate) use self::layers::{LOCAL_FILE, Loaded, typed_value};
use crate::Error;

/// `config/default.yaml` describes each field.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    pub data_dir: Option<PathBuf>,
    /// A router's URL. With none, the engine runs in this process.
    pub server: Option<Secret>,
    /// A router takes any of several, joined by commas. A client sends the first.
    pub token: Option<Secret>,
    pub language: Option<Language>,
    pub patience_seconds: Seconds,
    pub nats: NatsSettings,
    pub redis: RedisSettings,
    pub s3: S3Settings,
    pub retention: Retention,
    pub router: RouterSettings,
    pub worker: WorkerSettings,
    pub budget: Budget,
    pub log: LogSettings,
    pub features: Features,
    pub web: WebSettings,
    pub llm: LlmSettings,
    /// Each pack's own settings, by its name.
    pub packs: BTreeMap<String, Values>,
    /// A NATS or Redis URL was given, and is not just the default.
    #[serde(skip)]
    pub(crate) names_servers: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Features {
    pub cache: bool,
    pub parallel_knowledge: bool,
    pub strict_hooks: bool,
    pub log_events: bool,
    pub audit_gates: bool,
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
            language: None,
            patience_seconds: Seconds::new(300),
            nats: NatsSettings::default(),
            redis: RedisSettings::default(),
            s3: S3Settings::default(),
            retention: Retention::default(),
            router: RouterSettings::default(),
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
    /// Reads the environment, and the file that `QUESTLINE_CONFIG` names or `./questline.yaml`.
    pub fn load() -> Result<Self, Error> {
        let loaded = Self::load_from(None)?;
        loaded.warn();
        Ok(loaded.settings)
    }

    pub(crate) fn load_from(file: Option<&Path>) -> Result<Loaded, Error> {
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        layers::load(
            file,
            &std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect(),
        )
    }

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
        let Self { nats, redis, s3, retention, worker, .. } = self;
        Cluster { nats, redis, s3, retention, ack_wait: worker.lease_seconds }
    }

    pub(crate) fn tokens(&self) -> Vec<&str> {
        let tokens = self.token.iter().flat_map(|tokens| tokens.expose().split(','));
        tokens.map(str::trim).filter(|token| !token.is_empty()).collect()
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
    fn check_counts(&self) -> Result<(), Error> {
        let counts = [
            ("router.max_attempts", self.router.max_attempts as usize),
            ("router.max_active_runs", self.router.max_active_runs),
            ("router.batch_window", self.router.batch_window),
            ("nats.replicas", self.nats.replicas),
            ("log.max_files", self.log.max_files),
        ];
        match counts.into_iter().find(|(_, count)| *count == 0) {
            Some((name, _)) => Err(Error::Invalid(format!("setting {name} must be 1 or more"))),
            None => Ok(()),
        }
    }
}
