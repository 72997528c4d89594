//! The optional models: embedding, reranking, entailment and extraction. Each is fetched and loaded on its first use.

#[cfg(not(feature = "semantic"))]
mod absent;
#[cfg(feature = "semantic")]
mod local;
mod models;

#[cfg(not(feature = "semantic"))]
pub(crate) use self::absent::models;
#[cfg(feature = "semantic")]
pub(crate) use self::local::models;
pub(crate) use self::models::{Entailment, Extract, Models};
