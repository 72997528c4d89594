//! Finds the passages, and the sentences in them, that bear on a query.

mod bm25;
mod collection;
mod hit;
mod hybrid;
mod lookup;
mod phrase;
mod query;
mod ranking;
mod sources;

pub(crate) use self::collection::{Collection, Place};
pub use self::hit::Hit;
pub(crate) use self::hybrid::{EMBEDDED_MEGABYTES, Hybrid};

pub use self::lookup::{PassageInContext, QuoteCheck, QuoteStatus};
pub(crate) use self::phrase::Phrase;
pub(crate) use self::query::Query;
pub(crate) use self::ranking::Scored;
