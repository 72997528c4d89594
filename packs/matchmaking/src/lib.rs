//! Questline's matchmaking audit.

mod abuse;
mod advice;
mod estimate;
mod findings;
mod labels;
mod manifest;
mod match_log;
mod quality;
mod queue;
mod rating;
mod reading;
mod report;
mod settings;
pub mod simulate;
mod skill_history;
mod skills;
mod tickets;
mod tools;
mod verdict;

use questline_core::pack::{Registry, RegistryError};
use questline_pack::Services;
pub use reading::is_log_file_name;

/// Adds the pack and its tools. Add the services' tools first.
pub fn register(registry: &mut Registry, services: &Services) -> Result<(), RegistryError> {
    tools::register(registry)?;
    registry.add_pack(skills::pack(services)?)
}
