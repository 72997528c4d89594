//! Why a crawl fails.

use std::path::PathBuf;
use std::time::Duration;

use questline_core::port::PortError;
use questline_knowledge::KnowledgeBaseError;
use questline_net::web::WebError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum CrawlError {
    #[error(transparent)]
    Web(#[from] WebError),
    #[error(transparent)]
    Knowledge(#[from] KnowledgeBaseError),
    #[error(transparent)]
    Store(#[from] PortError),
    #[error("cannot write the corpus in {0}: {1}")]
    Corpus(PathBuf, std::io::Error),
}

impl CrawlError {
    /// For a failure that may pass, the least time to wait.
    pub(crate) fn passes_after(&self) -> Option<Duration> {
        match self {
            Self::Web(WebError::Transient(_, wait)) => Some(wait.unwrap_or_default()),
            Self::Store(_) | Self::Knowledge(KnowledgeBaseError::Unavailable(_)) => {
                Some(Duration::ZERO)
            }
            _ => None,
        }
    }
}
