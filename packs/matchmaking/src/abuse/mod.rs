//! Smurfs, win trading and deliberate deranking. Every flag is a lead for review, not proof.

mod analysis;
mod careers;
mod deranking;
mod discovery;
mod findings;
mod matchups;
mod mixture;
mod newcomers;
mod performance;
mod smurfs;
mod stat_scale;
#[cfg(test)]
mod tests;
pub(crate) mod tools;
mod trading;

pub(crate) use analysis::{Abuse, AbuseSettings, analyse};
pub(crate) use findings::*;
