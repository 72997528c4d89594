//! The ports inside one process: queues and runs in memory, blobs and the step cache in a folder.

mod archive;
mod atomic;
mod bus;
mod catalogue;
mod entry;
mod index;
mod key_values;
mod leases;
mod ports;
mod runs;
mod tables;

pub(crate) use atomic::lock;
pub use ports::Local;
