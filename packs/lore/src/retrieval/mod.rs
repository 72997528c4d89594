//! Finds the passages, and the sentences in them, that bear on a query.

mod bm25;
mod collection;
mod hybrid;
mod query;
mod ranking;
mod searcher;

pub(crate) use self::collection::{Collection, Place};
pub(crate) use self::hybrid::{EMBEDDED_MEGABYTES, Hybrid};
pub(crate) use self::query::Query;
pub(crate) use self::ranking::Scored;
pub use self::searcher::{Hit, Searcher, SkippedFile};
