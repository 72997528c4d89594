//! Scheduled competitions, such as leagues and tournaments. They have no matchmaker, so they get standings and upsets.

mod findings;
mod schedule;
#[cfg(test)]
mod tests;

pub(crate) use self::findings::{Competition, Upset, describe};
pub(crate) use self::schedule::{Sign, sign};
