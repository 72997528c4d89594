//! What every pack is given.

use std::sync::Arc;

use questline_core::pack::{Registry, RegistryError};
use questline_knowledge::KnowledgeBase;
use questline_net::llm::Llm;
use questline_net::web::Web;

use crate::tools::{KnowledgeAppend, KnowledgeQuery, LanguageDetect};

/// The knowledge base, the web and the language model.
#[derive(Clone)]
#[non_exhaustive]
pub struct Services {
    /// Read it at the run's version, with [`KnowledgeBase::of_run`].
    pub knowledge_base: Arc<KnowledgeBase>,
    /// A step reaches it through the tools `web_search` and `web_fetch`.
    pub web: Arc<Web>,
    /// `None` unless the user turned one on.
    pub llm: Option<Arc<Llm>>,
}

impl Services {
    /// For the program that hosts the packs.
    pub fn new(knowledge_base: Arc<KnowledgeBase>, web: Arc<Web>, llm: Option<Arc<Llm>>) -> Self {
        Self { knowledge_base, web, llm }
    }

    /// Adds these services and their tools to a registry. Call it before adding packs.
    pub fn register_tools(&self, registry: &mut Registry) -> Result<(), RegistryError> {
        registry.provide(self.clone());
        registry.add_tool(KnowledgeQuery(self.knowledge_base.clone()))?;
        registry.add_tool(KnowledgeAppend(self.knowledge_base.clone()))?;
        self.web.register_tools(registry)?;
        registry.add_tool(LanguageDetect)
    }

    /// The services of the registry that `Builder::register` hands out.
    pub fn of(registry: &Registry) -> Result<Self, RegistryError> {
        registry.provided::<Self>().cloned()
    }
}
