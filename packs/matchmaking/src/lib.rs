//! Questline's matchmaking audit.

mod abuse;
mod advice;
mod estimate;
mod findings;
mod labels;
mod log;
mod manifest;
mod match_log;
mod quality;
mod queue;
mod rating;
mod report;
mod settings;
pub mod simulate;
mod skill_history;
mod skills;
mod tickets;
mod tools;
mod verdict;

pub use log::is_log_file_name;
use questline_core::pack::{Registry, RegistryError};
use questline_pack::Services;

/// Adds the pack and its tools. Add the services' tools first.
pub fn register(registry: &mut Registry, services: &Services) -> Result<(), RegistryError> {
    tools::register(registry)?;
    registry.add_pack(skills::pack(services)?)
}
