//! The models, run in this process on the CPU.

mod checkpoint;
mod config;
mod encoder;
mod hub;
mod kernels;
mod matrix;
mod product;
mod relative;
mod runner;
mod weights;

pub(crate) use self::runner::models;
