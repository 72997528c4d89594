//! Adds the web tools to a registry.

use std::sync::Arc;

use questline_core::pack::{Registry, RegistryError};

use super::client::Web;
use super::fetch::WebFetch;
use super::search::WebSearch;

impl Web {
    /// Adds `web_search` and `web_fetch`.
    pub fn register_tools(self: &Arc<Self>, registry: &mut Registry) -> Result<(), RegistryError> {
        registry.add_tool(WebSearch(self.clone()))?;
        registry.add_tool(WebFetch(self.clone()))
    }
}
