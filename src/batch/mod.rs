//! Many jobs, one folder of results. One bad job never stops the rest.

mod compared;
mod entry;
mod file_names;
mod folder;
mod index;
mod jobs_file;
mod journal;
mod row;
mod runner;
mod summary;

pub(crate) use self::entry::Source;
pub(crate) use self::runner::{Batch, Ended};
