//! Many jobs, one folder of results. One bad job never stops the rest.

mod file_names;
mod jobs;
mod journal;
mod row;
mod runner;
mod summary;

pub(crate) use self::runner::{Batch, Ended};
