//! Composes the dossier. Every quote and figure is read from a step's output by its place there.

mod clues;
mod continuity;
mod gates;
mod headlines;
mod hypotheses;
mod labels;
mod opening;
mod outline;
mod parts;
mod passages;
mod review;
mod sections;
mod summary;
mod working;

pub(crate) use self::gates::GATES;
pub(crate) use self::headlines::{CONFLICTS, PASSAGES};
pub(crate) use self::labels::label::tier::LABELS as TIERS;
pub(crate) use self::review::write;
