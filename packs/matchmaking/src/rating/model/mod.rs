//! Runs the fitted model of `questline-rating` over a log, and chooses its terms.

mod inputs;
mod rater;
mod shape;

pub(super) use inputs::{Offsets, Performances};
pub(super) use rater::Model;
pub(super) use shape::Shape;
