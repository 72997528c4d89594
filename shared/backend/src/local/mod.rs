//! The ports inside one process: queues and runs in memory, blobs and the step cache in a folder.

mod archive;
mod atomic;
mod bus;
mod entry;
mod files;
mod key_values;
mod leases;
mod ports;
mod runs;
mod tables;

pub use ports::Local;
