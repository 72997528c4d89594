//! Wires the packs and the settings into the services, on whichever ports they are given.

use std::sync::Arc;
use std::time::UNIX_EPOCH;

use questline_api::PackView;
use questline_core::hook::Hooks;
use questline_core::id::SkillId;
use questline_core::manifest::PackManifest;
use questline_core::pack::{Registry, RegistryError};
use questline_core::plan::Planner;
use questline_core::port::{KeyValueStore, Ports};
use questline_pack::Services;
use questline_router::http::Api;
use questline_router::{
    Access, KeywordPlanner, ModelPlanner, Pinned, Router, RouterParts, Titles, TitlesParts, hooks,
};
use questline_worker::{Worker, WorkerParts};

use crate::files::{FolderSources, LocalFiles};
use crate::index_store::BlobIndexes;
use crate::{Error, Settings, samples};

pub(crate) struct Assembly {
    pub(crate) settings: Settings,
    pub(crate) registry: Arc<Registry>,
    pub(crate) services: Services,
    pub(crate) indexes: Arc<BlobIndexes>,
    pub(crate) lore: questline_lore::Resources,
    pub(crate) hooks: Hooks,
    pub(crate) wrap_ports: fn(Ports) -> Ports,
}

impl Assembly {
    pub(crate) fn pack(&self, name: &str) -> Result<&PackManifest, RegistryError> {
        let packs = self.registry.packs();
        packs
            .iter()
            .find(|pack| pack.name == name)
            .ok_or_else(|| RegistryError::unknown("pack", name, packs.iter().map(|pack| pack.name)))
    }

    /// For commands that start no service: Redis when one is named, and otherwise the data folder.
    pub(crate) async fn open_key_values(&self) -> Result<Arc<dyn KeyValueStore>, Error> {
        let key_values = match self.settings.names_servers {
            true => questline_backend::connect_key_values(&self.settings.redis).await?,
            false => self.local_ports().key_values,
        };
        self.keep_knowledge_on(&key_values);
        Ok(key_values)
    }

    pub(crate) fn local_files(&self) -> LocalFiles {
        LocalFiles::new(&self.settings.s3)
    }

    pub(crate) fn local_ports(&self) -> Ports {
        questline_backend::Local::new(&self.settings.data_folder(), &self.settings.retention)
            .ports()
    }

    fn keep_knowledge_on(&self, key_values: &Arc<dyn KeyValueStore>) {
        self.services.knowledge_base.open(
            key_values.clone(),
            self.registry.packs().iter().map(|pack| pack.name.to_owned()).collect(),
        );
        if let Some(llm) = &self.services.llm {
            llm.count_spending_in(key_values.clone());
        }
    }

    fn planner(&self) -> Arc<dyn Planner> {
        match &self.services.llm {
            Some(llm) if self.settings.llm.plan => Arc::new(ModelPlanner(llm.clone())),
            _ => Arc::new(KeywordPlanner),
        }
    }

    pub(crate) async fn router(&self, ports: Ports) -> Result<Arc<Router>, Error> {
        Ok(Router::start(self.router_parts(ports)).await?)
    }

    pub(crate) fn router_parts(&self, ports: Ports) -> RouterParts {
        let settings = &self.settings;
        self.keep_knowledge_on(&ports.key_values);
        RouterParts {
            knowledge_base: self.services.knowledge_base.clone(),
            ports: (self.wrap_ports)(ports),
            packs: self.registry.packs().to_vec(),
            pack_views: PackView::all(&self.registry),
            planner: self.planner(),
            hooks: self.all_hooks(),
            settings: settings.router.clone(),
            pinned: Pinned {
                budget: settings.budget,
                pack_settings: settings.packs.clone(),
                retention: settings.retention.runs_seconds,
            },
            keeps_runs: true,
        }
    }

    /// All that a router serves.
    pub(crate) fn api(&self, router: Arc<Router>, access: Access) -> Api {
        let titles = Titles::new(TitlesParts {
            router: router.clone(),
            sources: Arc::new(FolderSources(self.settings.s3.clone())),
            settings: self.settings.titles.clone(),
            web: self.settings.web.clone(),
        });
        Api {
            router,
            titles,
            access: Arc::new(access),
            samples: samples::all().into(),
            blobs_kept_for: self.settings.retention.blobs_seconds,
        }
    }

    pub(crate) fn worker(&self, ports: Ports, skills: Vec<SkillId>) -> Result<Arc<Worker>, Error> {
        Ok(Worker::new(self.worker_parts(ports, skills))?)
    }

    pub(crate) fn worker_parts(&self, ports: Ports, skills: Vec<SkillId>) -> WorkerParts {
        self.keep_knowledge_on(&ports.key_values);
        self.indexes.open(&ports);
        WorkerParts {
            ports: (self.wrap_ports)(ports),
            registry: self.registry.clone(),
            skills,
            settings: self.settings.worker.clone(),
            code_version: code_version().filter(|_| self.settings.features.cache),
            unpacked_bytes: questline_input::unpacked_bytes,
        }
    }

    fn all_hooks(&self) -> Hooks {
        let mut all = self.hooks.clone();
        let features = &self.settings.features;
        all.strict = features.strict_hooks;
        if features.log_events {
            all.add("log_events", hooks::log_events);
        }
        if features.audit_gates {
            all.add("audit_gates", hooks::audit_gates);
        }
        if features.compress_context {
            all.add("compress_context", hooks::compress_context);
        }
        all
    }
}

/// Two builds can share a version number, so the executable's size and time tell them apart.
fn code_version() -> Option<String> {
    let executable = std::env::current_exe().and_then(std::fs::metadata).ok()?;
    let built = executable.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_secs();
    Some(format!("{}-{}-{built}", env!("CARGO_PKG_VERSION"), executable.len()))
}
