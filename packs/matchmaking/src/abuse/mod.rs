//! Smurfs, win trading and deliberate deranking. Every flag is a lead for review, not proof.

mod analysis;
mod careers;
mod deranking;
mod discovery;
mod findings;
mod mixture;
mod newcomers;
mod performance;
mod smurfs;
#[cfg(test)]
mod tests;
pub(crate) mod tools;
mod trading;

pub(crate) use analysis::{Abuse, AbuseSettings, analyse};
pub(crate) use findings::*;
