//! The engine's vocabulary: what a run is, and the traits that packs and backends implement. Nothing here does I/O.
//!
//! A [`request::RunRequest`] is planned into a [`plan::RunSpec`], and moves through a [`state::RunState`].
//! Each step runs a [`skill::Skill`] of a [`pack::Pack`], which sees the run through a [`context::StepContext`].
//! The services reach their servers only through [`port::Ports`].
//!
//! ```
//! use questline_core::id::SkillId;
//!
//! let skill = SkillId::new("lore", "sub-advisor")?;
//! assert_eq!(skill.subject(), "questline.step.lore.sub-advisor");
//! # Ok::<(), questline_core::id::BadId>(())
//! ```

#![warn(missing_docs)]

pub mod blocking;
pub mod budget;
pub mod context;
pub mod degradation;
pub mod event;
mod failure;
pub mod gate;
pub mod hook;
pub mod id;
pub mod inspection;
pub mod intake;
mod lookup;
pub mod manifest;
pub mod message;
pub mod metrics;
pub mod monitor;
pub mod outcome;
pub mod pack;
pub mod plan;
pub mod port;
mod registry_error;
pub mod request;
pub mod schema;
pub mod seconds;
pub mod secret;
pub mod skill;
pub mod state;
mod step_graph;
#[cfg(test)]
mod tests;
pub mod tool;
pub mod trace;
pub mod watch;

/// The version of messages and stored runs that this release writes, and the newest that it reads.
pub const FORMAT: u32 = 1;

/// Milliseconds since the Unix epoch.
pub type Timestamp = u64;

/// The time on this machine.
pub fn now() -> Timestamp {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as Timestamp)
}
