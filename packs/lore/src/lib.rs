//! Questline's lore pack: theories tested against a game's own text.
//!
//! [`register`] adds the pack to a registry. A run then reads the corpus into passages, searches them in rounds, judges
//! each passage for or against the question, and writes a dossier in which every quote has been checked.
//! [`Searcher`] gives the same search without a run. Both keep their indexes in the host's [`Resources`].
//!
//! ```no_run
//! # fn search(resources: &questline_lore::Resources) -> Result<(), Box<dyn std::error::Error>> {
//! use questline_core::{id::ContentHash, monitor::Unwatched};
//!
//! let hash = ContentHash::of(&std::fs::read("script.txt")?);
//! let file = ("canon".to_owned(), "script.txt".to_owned(), std::fs::File::open("script.txt")?, hash);
//! let searcher = questline_lore::Searcher::open(vec![file], false, resources, &Unwatched)?;
//! for hit in searcher.search("the red scarf", 5)? {
//!     println!("{}: {}", hit.location, hit.quote);
//! }
//! # Ok(())
//! # }
//! ```

#![warn(missing_docs)]

mod advice;
mod answer;
mod conclusion;
mod continuity;
mod corpus;
mod findings;
mod index;
mod manifest;
mod reasons;
mod report;
mod resources;
mod retrieval;
mod searcher;
mod semantic;
mod settings;
mod skills;
#[cfg(test)]
mod tests;
mod text;
mod theory;
mod tier;
mod tools;

use questline_core::pack::{Registry, RegistryError};
use questline_pack::Services;

pub use self::corpus::{Flow, FormatUse, Passage, ReadOptions, SkippedFile};
pub use self::resources::{IndexStore, Resources};
pub use self::retrieval::{Hit, PassageInContext, QuoteCheck, QuoteStatus};
pub use self::searcher::Searcher;
pub use self::theory::page::{DatedQuote, EntityPage, Relation};

/// Adds the pack and `cipher_decode`. Add the services' tools first.
pub fn register(
    registry: &mut Registry,
    services: &Services,
    resources: Resources,
) -> Result<(), RegistryError> {
    manifest::register(registry, services, &resources, semantic::models(&resources))
}
