//! The run state machine: from a run, the time and some inputs, to its new state and what to do about it.

mod commands;
mod outcome;
mod schedule;
#[cfg(test)]
mod tests;
mod transition;

pub(crate) use transition::{Actions, Input, Rules, apply, next_due, step_of};
