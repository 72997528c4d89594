//! A watched title: its files from run to run, its daily figures, and what calls for an alert.
//!
//! `memory` holds the files that were read before, and `window` joins them. `history` measures each day, `marks`
//! compares around dates, and `signals` asks `moves`, `limits` and `volume` whether anything got worse.

mod daily;
mod history;
mod limits;
mod marks;
mod memory;
mod metric;
mod moves;
mod scope;
mod signals;
mod stays;
mod step;
#[cfg(test)]
mod tests;
mod volume;
mod window;
mod worsened;

pub(crate) use metric::watching;
pub(crate) use step::{Audited, Watched};
pub(crate) use worsened::Worsened;
