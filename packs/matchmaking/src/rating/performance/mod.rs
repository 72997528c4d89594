//! Learns from the training matches what the score and each stat say about skill.
//!
//! Each column is standardised, and what winning adds to it by itself is taken out. A rating is then run on each
//! column alone. The columns whose ratings foretell later results get the weight.

mod candidates;
mod measure;
mod weights;

pub(super) use measure::measure;
pub(super) use weights::{Learnt, learn};
