//! Knowledge, the web, language models and report rendering, for Questline's packs.

pub mod blocking;
pub mod knowledge;
pub mod language;
pub mod llm;
pub mod report;
pub mod spreadsheet;
pub mod steps;
mod tools;
pub mod web;

pub use tools::Toolkit;
