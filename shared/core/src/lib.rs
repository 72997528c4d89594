//! Questline's messages, traits, registries and ports.

pub mod monitor;
