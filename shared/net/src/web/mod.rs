//! The web: a guarded client, retries, and the tools `web_search` and `web_fetch`.

mod fetch;
mod guard;
mod http;
mod news;
mod search;

use std::sync::Arc;
use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use questline_core::pack::{Registry, RegistryError};
use questline_core::seconds::Seconds;
use questline_core::secret::Secret;
use serde::{Deserialize, Serialize};

pub(crate) use self::fetch::WebFetch;
pub use self::http::{Http, Reply, WebError};
pub use self::news::recent_news;
pub(crate) use self::search::WebSearch;
use questline_knowledge::KnowledgeBase;

/// A server that asks for a longer wait is given up on.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const OFF: &str = "the network is off; web.enabled turns it on";

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WebSettings {
    pub enabled: bool,
    pub searxng_url: Option<Secret>,
    pub brave_key: Option<Secret>,
    pub brave_url: String,
    /// The operator's email address, for the User-Agent.
    pub contact: Option<String>,
    /// `HOST` or `HOST:PORT`, joined by commas.
    pub allow_hosts: Option<String>,
    pub allow_private: bool,
    pub max_bytes: usize,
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

/// What the web tools share.
pub struct Web {
    settings: WebSettings,
    http: Http,
    knowledge_base: Arc<KnowledgeBase>,
}

impl Web {
    pub fn new(settings: WebSettings, knowledge_base: Arc<KnowledgeBase>) -> Self {
        Self { http: Http::new(settings.clone()), settings, knowledge_base }
    }

    /// Adds `web_search` and `web_fetch`.
    pub fn register_tools(self: &Arc<Self>, registry: &mut Registry) -> Result<(), RegistryError> {
        registry.add_tool(WebSearch(self.clone()))?;
        registry.add_tool(WebFetch(self.clone()))
    }
}

/// Repeats a call that fails transiently, with backoff and jitter, and never sooner than the server asks.
pub async fn with_retries<T, Call: Future<Output = Result<T, WebError>>>(
    retries: usize,
    call: impl FnMut() -> Call,
) -> Result<T, WebError> {
    let backoff = ExponentialBuilder::new()
        .with_min_delay(Duration::from_millis(250))
        .with_max_times(retries)
        .with_jitter();
    let as_asked = |error: &WebError, planned: Option<Duration>| {
        let asked = error.retry_after().unwrap_or_default();
        planned.filter(|_| asked <= LONGEST_WAIT).map(|planned| planned.max(asked))
    };
    call.retry(backoff).when(WebError::is_transient).adjust(as_asked).await
}

/// A snippet's words on one line, with no markup, cut to a length.
pub fn plain_text(html: &str, max_chars: usize) -> String {
    let document = dom_query::Document::fragment(html);
    document.select("script, style").remove();
    one_line(&document.root().formatted_text(), max_chars)
}

pub fn one_line(text: &str, max_chars: usize) -> String {
    let words = text
        .split(|letter: char| letter.is_whitespace() || letter.is_control())
        .filter(|word| !word.is_empty());
    let line = words.collect::<Vec<_>>().join(" ");
    line.char_indices()
        .nth(max_chars)
        .map_or_else(|| line.clone(), |(end, _)| format!("{}…", &line[..end]))
}
