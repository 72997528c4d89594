//! Did the change work? Two sets of matches, measured on one yardstick.

mod clusters;
mod figures;
mod findings;
mod measure;
mod returns;
mod sides;
#[cfg(test)]
mod tests;
mod waits;
mod warnings;
mod wording;

pub(crate) use findings::{Change, Comparison, Warning};
pub(crate) use measure::compare;
pub(crate) use sides::{By, Side, Sides};
pub(crate) use wording::{lead, trade};
