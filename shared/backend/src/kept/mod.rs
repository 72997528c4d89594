//! Files that never expire, in a folder, in S3 or in Redis.

mod folder;
mod layered;
mod s3;

pub(crate) use folder::KeptFolder;
pub(crate) use layered::on_cluster;
