//! The client's side of a run, against a router in this process or over HTTP.

mod api;
mod in_process;
mod remote;
mod server;
mod service;
mod tracker;

pub(crate) use self::api::Api;
pub(crate) use self::in_process::InProcess;
pub(crate) use self::remote::Remote;
pub(crate) use self::service::{DataPlace, Service};
pub(crate) use self::tracker::{Observer, RunError, RunTracker};
