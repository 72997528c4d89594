//! The fault harness: runs on real servers, under seeded faults, and then the checks.

mod chaos;
mod round;
mod work;

pub(crate) use round::Round;
