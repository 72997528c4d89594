//! Questline's messages, traits, registries and ports. Nothing here does I/O.

pub mod blocking;
pub mod budget;
pub mod context;
pub mod degradation;
pub mod event;
pub mod gate;
pub mod hook;
pub mod id;
pub mod manifest;
pub mod message;
pub mod metrics;
pub mod monitor;
pub mod outcome;
pub mod pack;
pub mod plan;
pub mod port;
pub mod request;
pub mod schema;
pub mod seconds;
pub mod secret;
pub mod skill;
pub mod state;
#[cfg(test)]
mod tests;
pub mod tool;
pub mod trace;

/// The version of messages and stored runs that this release writes, and the newest that it reads.
pub const FORMAT: u32 = 1;

/// Milliseconds since the Unix epoch.
pub type Timestamp = u64;

pub fn now() -> Timestamp {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as Timestamp)
}
