//! Questline's ports on NATS, Redis and S3, and in one process.
//!
//! Services see only the traits in `questline_core::port`. [`connect`] gives those ports on a
//! cluster's servers, and [`Local`] gives them in memory and in a folder. One contract suite runs
//! against both. [`telemetry`] sets up logs and the export of spans.
//!
//! ```
//! use questline_backend::{Local, Retention};
//!
//! let local = Local::new("data".as_ref(), &Retention::default());
//! let ports = local.ports();
//! ```

#![warn(missing_docs)]

mod cluster;
mod disk;
mod folder;
mod kept;
mod layered;
mod local;
mod missing;
mod nats;
mod redis;
mod s3;
mod s3_source;
mod settings;
mod startup;
pub mod telemetry;

pub use cluster::{connect, connect_bus, connect_key_values};
pub use local::Local;
pub use questline_core::secret::Secret;
pub use s3_source::S3Source;
pub use settings::{BlobSettings, Cluster, NatsSettings, RedisSettings, Retention, S3Settings};
pub use startup::use_ring;
