//! From the paths, patterns and addresses that a user names to files that a router can take.

mod bucket;
mod local;
mod members;
mod name;
mod opener;

pub(crate) use self::bucket::relative_to;
pub(crate) use self::local::LocalFile;
pub(crate) use self::name::FileName;
pub(crate) use self::opener::{LocalFiles, distinct_names};
