//! Pulls Questline's steps and runs their skills. A worker keeps nothing that it cannot rebuild.
//!
//! A [`Worker`] pulls as many messages as it has free slots. For each, it claims the step's lease,
//! runs the skill on a thread, stores the outcome, tells the router, and only then acks. It knows
//! skills only through the registry in its [`WorkerParts`], and never decides what runs next.
//!
//! ```no_run
//! # use questline_worker::{Worker, WorkerParts};
//! # use tokio_util::sync::CancellationToken;
//! # async fn example(parts: WorkerParts) -> Result<(), Box<dyn std::error::Error>> {
//! let stop = CancellationToken::new();
//! Worker::new(parts)?.run(stop).await?;
//! # Ok(())
//! # }
//! ```

#![warn(missing_docs)]

mod admission;
mod attempt;
mod blobs;
mod cache;
mod execute;
mod leftovers;
mod metrics;
mod settings;
mod skill_thread;
mod worker;

pub use settings::WorkerSettings;
pub use worker::{TooManyHung, Worker, WorkerParts};
