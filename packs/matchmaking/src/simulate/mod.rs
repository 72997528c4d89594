//! Seeded, simulated ladders whose truth is known: for examples, benchmarks and checking the analyses.

mod columns;
#[cfg(test)]
mod extras;
mod population;
mod season;
mod settings;
#[cfg(test)]
mod tests;
mod truth;
mod write;

#[cfg(test)]
pub(crate) use extras::numbered;
pub use settings::{Columns, Ladder, LadderError, Pairing};
pub use truth::Simulated;
#[cfg(test)]
pub(crate) use truth::{Role, Truth};
pub use write::{write_log, write_truth};
