//! Real servers on loopback, for tests. Each is killed when it is dropped, and trouble is a panic.
//!
//! [`Nats`] and [`Redis`] are the servers, and a [`Cluster`] adds Questline's routers and workers.
//! Each is a [`Process`] that a test can kill, pause or restart. [`Browser`] drives the console.
//!
//! ```no_run
//! # async fn example() {
//! let cluster = questline_servers::Cluster::start("target/debug/questline", 2, &[]).await;
//! assert_eq!(cluster.api().text("/readyz").await.0, 200);
//! # }
//! ```

#![warn(missing_docs)]

mod browser;
mod cluster;
mod http;
mod process;
mod proxy;
mod seaweed;
mod servers;
mod support;

pub use browser::Browser;
pub use cluster::{Cluster, Service, bare_command};
pub use http::Http;
pub use process::{Process, Signal, cpu_seconds};
pub use proxy::Proxy;
pub use seaweed::seaweed;
pub use servers::{Nats, Redis};
pub use support::{daily_files, eventually, free_port, in_evaluation, in_repository};
