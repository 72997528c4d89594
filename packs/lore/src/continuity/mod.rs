//! Where new text contradicts canon, and what changed between two versions of a text.

mod changes;
pub(crate) mod check;
mod clauses;
pub(crate) mod conflict;
mod deaths;
mod figures;
mod swaps;
mod words;
