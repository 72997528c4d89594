//! Adds packs and hooks, and puts the parts together.

use std::sync::Arc;

use questline_core::event::Event;
use questline_core::hook::{HookResult, Hooks};
use questline_core::pack::{Registry, RegistryError};
use questline_core::port::Ports;
use questline_core::state::Run;
use questline_knowledge::KnowledgeBase;
use questline_net::llm::Llm;
use questline_net::web::Web;
use questline_pack::Services;

use crate::assembly::Assembly;
use crate::index_store::BlobIndexes;
use crate::{Error, Settings, embedded};

type Register = dyn FnOnce(&mut Registry) -> Result<(), RegistryError> + Send;

/// Questline with packs and hooks of your own.
#[derive(Default)]
pub struct Builder {
    additions: Vec<Box<Register>>,
    hooks: Hooks,
    wrap_ports: Option<fn(Ports) -> Ports>,
}

impl Builder {
    /// Adds tools and packs, after the built-in ones.
    pub fn register(
        mut self,
        add: impl FnOnce(&mut Registry) -> Result<(), RegistryError> + Send + 'static,
    ) -> Self {
        self.additions.push(Box::new(add));
        self
    }

    /// Hooks run in the router, so a client of a cluster does not call them.
    pub fn hook(
        mut self,
        name: &str,
        handler: impl Fn(&Event, &Run) -> HookResult + Send + Sync + 'static,
    ) -> Self {
        self.hooks.add(name, handler);
        self
    }

    /// Lets the fault harness stand between the services and their ports. Not a promise.
    #[doc(hidden)]
    pub fn wrap_ports(mut self, wrap: fn(Ports) -> Ports) -> Self {
        self.wrap_ports = Some(wrap);
        self
    }

    pub(crate) fn assemble(self, settings: Settings) -> Result<Assembly, Error> {
        let knowledge_base = Arc::new(KnowledgeBase::new(embedded::knowledge()?));
        let llm = Llm::new(&settings.llm, |name| std::env::var(name).ok())
            .map_err(Error::Invalid)?
            .map(Arc::new);
        let web = Arc::new(Web::new(settings.web.clone(), knowledge_base.clone()));
        let services = Services::new(knowledge_base, web, llm);
        questline_backend::use_ring();
        let mut registry = Registry::default();
        services.register_tools(&mut registry)?;
        questline_matchmaking::register(&mut registry, &services)?;
        let indexes = Arc::<BlobIndexes>::default();
        let lore = questline_lore::Resources {
            data_dir: settings.data_folder(),
            index_cache_bytes: settings.worker.index_cache_bytes,
            store: indexes.clone(),
            parallel_knowledge: settings.features.parallel_knowledge,
        };
        questline_lore::register(&mut registry, &services, lore.clone())?;
        self.additions.into_iter().try_for_each(|add| add(&mut registry))?;
        registry.document(|id| embedded::skill(&format!("{}-{}", id.pack(), id.skill())));
        settings.check_packs(registry.packs())?;
        let wrap_ports = self.wrap_ports.unwrap_or(|ports| ports);
        Ok(Assembly {
            settings,
            registry: Arc::new(registry),
            services,
            indexes,
            lore,
            hooks: self.hooks,
            wrap_ports,
        })
    }
}
