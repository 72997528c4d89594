//! The bus on NATS JetStream.

mod blobs;
mod bus;
mod done;
mod error;
mod events;
mod queue;
mod reserve;
mod status;
mod topology;

pub(crate) use bus::NatsBus;
