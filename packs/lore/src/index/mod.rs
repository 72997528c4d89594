//! Indexes of corpus files: what they hold, how they are built, and where they are kept.

mod cache;
mod file_index;
mod memory;
mod postings;

pub(crate) use self::cache::{IndexCache, Upload};
pub(crate) use self::file_index::Index;
