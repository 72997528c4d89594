//! Waits as logged, and a simulated queue that trades them against match quality.

mod analysis;
mod checks;
mod demand;
mod findings;
mod fit;
mod flexmatch;
mod lobby;
mod policies;
mod policy;
mod sampling;
mod settings;
mod simulator;
mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod tools;
mod traffic;
mod waits;

pub(crate) use analysis::analyse;
pub(crate) use findings::*;
pub(crate) use policy::Policy;
pub(crate) use settings::QueueSettings;
pub(crate) use waits::p90;
