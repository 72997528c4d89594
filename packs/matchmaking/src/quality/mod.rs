//! How even the matches were, where they were not, and what goes with it.

mod advantages;
mod blowouts;
mod breakdown;
mod drift;
mod established;
#[cfg(test)]
mod evaluation;
mod findings;
mod measure;
mod newcomers;
mod periods;
#[cfg(test)]
mod tests;
mod trend;
mod yardstick;

pub(crate) use breakdown::shortened;
pub(crate) use findings::*;
pub(crate) use measure::analyse;
pub(crate) use newcomers::{FIRST_MATCHES, early_seats, end_of_opening};
pub(crate) use periods::periods;
pub(crate) use trend::{Cause, Course, Mark, Step, Trend};
pub(crate) use yardstick::Yardstick;
