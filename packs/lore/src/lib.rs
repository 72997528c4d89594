//! Questline's lore pack: theories tested against a game's own text.

mod advice;
mod corpus;
mod findings;
mod index;
mod manifest;
mod report;
mod resources;
mod retrieval;
mod semantic;
mod skills;
#[cfg(test)]
mod tests;
mod text;
mod theory;
mod tier;
mod tools;

use questline_core::pack::{Registry, RegistryError};
use questline_pack::Services;

pub use self::resources::{IndexStore, Resources};
pub use self::retrieval::{Hit, Searcher, SkippedFile};

/// Adds the pack and `cipher_decode`. Add the services' tools first.
pub fn register(
    registry: &mut Registry,
    services: &Services,
    resources: Resources,
) -> Result<(), RegistryError> {
    registry.add_tool(tools::CipherDecode)?;
    registry.add_pack(skills::pack(services, &resources, semantic::models(&resources))?)
}
