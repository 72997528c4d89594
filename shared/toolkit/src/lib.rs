//! Knowledge search, language and report rendering for Questline's packs.

pub mod knowledge;
pub mod language;
pub mod report;
pub mod spreadsheet;
mod tools;

pub use tools::register_tools;
