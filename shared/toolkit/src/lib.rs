//! Knowledge search, language and report rendering for Questline's packs.

pub mod language;
