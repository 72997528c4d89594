//! What the web tools share.

use std::sync::Arc;

use questline_knowledge::KnowledgeBase;

use super::http::Http;
use super::settings::WebSettings;

pub(super) const OFF: &str = "the network is off; web.enabled turns it on";

/// The web as the settings allow it. A search falls back on the knowledge base.
pub struct Web {
    pub(super) settings: WebSettings,
    pub(super) http: Http,
    pub(super) knowledge_base: Arc<KnowledgeBase>,
}

impl Web {
    /// It opens no connection until a tool is called.
    pub fn new(settings: WebSettings, knowledge_base: Arc<KnowledgeBase>) -> Self {
        Self { http: Http::new(settings.clone()), settings, knowledge_base }
    }
}
