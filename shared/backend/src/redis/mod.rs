//! Run state, leases, outputs and the step cache on Redis.

mod blobs;
mod connection;
mod index;
mod kept;
mod key_values;
mod keys;
mod leases;
mod node;
mod room;
mod runs;
mod tables;

pub(crate) use blobs::RedisBlobs;
pub(crate) use connection::{Redis, RedisStore};
