//! Evidence-backed reports from a game's own data.
//!
//! [`Questline::start`] runs the engine in this process, or reaches a cluster when
//! [`Settings::server`] is set. It takes a [`Job`] and gives an [`Answer`], which holds the
//! [`Report`]. [`Builder`] adds packs and hooks of your own.
//!
//! ```no_run
#![doc = include_str!("../examples/audit.rs")]
//! ```

#![warn(missing_docs)]

mod answer;
mod assembly;
mod batch;
mod builder;
mod cli;
mod client;
mod corpus;
mod declarations;
mod embedded;
mod engine;
mod error;
mod files;
mod index_store;
mod inspect;
mod job;
mod json_job;
mod kb;
mod prepare;
mod presets;

mod mcp;
pub mod pack;
mod samples;
mod settings;
mod text_file;
mod titles;

pub use answer::Answer;
pub use builder::Builder;
pub use engine::Questline;
pub use error::Error;
pub use job::Job;
pub use questline_api::{RunStatus, RunView};
pub use questline_core::request::Language;
pub use questline_report::Report;
pub use settings::{Features, Settings};

/// The traits and types that packs, hooks and subscribers are written with.
pub mod core {
    pub use questline_core::{
        Timestamp, budget, context, degradation, event, gate, hook, id, inspection, intake,
        manifest, message, monitor, outcome, pack, plan, request, schema, seconds, secret, skill,
        state, tool, watch,
    };
}
