//! The models, run in this process on the CPU.

mod checkpoint;
mod config;
mod encoder;
mod hub;
mod kernels;
mod relative;
mod runner;

pub(crate) use self::runner::models;
