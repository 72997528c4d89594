//! What an operator may set for the web.

use questline_core::seconds::Seconds;
use questline_core::secret::Secret;
use serde::{Deserialize, Serialize};

/// The section `web` of the settings.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WebSettings {
    /// Steps and tools may use the network.
    pub enabled: bool,
    /// A SearXNG server to search with.
    pub searxng_url: Option<Secret>,
    /// A key for Brave's search, used when there is no SearXNG.
    pub brave_key: Option<Secret>,
    /// Where Brave's API is.
    pub brave_url: String,
    /// The operator's email address, for the User-Agent.
    pub contact: Option<String>,
    /// `HOST` or `HOST:PORT`, joined by commas.
    pub allow_hosts: Option<String>,
    /// Private and loopback addresses may be fetched.
    pub allow_private: bool,
    /// The largest reply that is read.
    pub max_bytes: usize,
    /// For one request, with its redirects.
    pub timeout_seconds: Seconds,
}

impl Default for WebSettings {
    fn default() -> Self {
        Self {
            enabled: false,
            searxng_url: None,
            brave_key: None,
            brave_url: "https://api.search.brave.com".to_owned(),
            contact: None,
            allow_hosts: None,
            allow_private: false,
            max_bytes: 16 << 20,
            timeout_seconds: Seconds::new(20),
        }
    }
}
