//! Each service's requests and replies.

pub(crate) mod arxiv;
mod common;
pub(crate) mod crossref;
pub(crate) mod feed;
pub(crate) mod mediawiki;
pub(crate) mod openalex;
pub(crate) mod semantic_scholar;
pub(crate) mod steam;

pub(crate) use common::{Page, PageRequest};
