//! The gates that every report passes, U1 to U6, and a ready form for a pack's own.

mod shows;
mod sources;
mod structure;
mod traceability;
mod universal;
mod wording;

pub use self::shows::Shows;
pub use self::sources::are_enough_sources;
pub(crate) use self::universal::UNIVERSAL;
pub use self::universal::universal_gates;
