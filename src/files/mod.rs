//! From the paths, patterns and addresses that a user names to files that a router can take.

mod bucket;
mod local;
mod members;
mod name;
mod opener;
mod sources;

pub(crate) use self::bucket::{relative_to, without_dots};
pub(crate) use self::local::LocalFile;
pub(crate) use self::name::FileName;
pub(crate) use self::opener::{LocalFiles, distinct_names};
pub(crate) use self::sources::FolderSources;
