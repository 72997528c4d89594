//! Why a crawl fails.

use std::path::PathBuf;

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
