//! Watched titles: their definitions, files, history and alerts.
//!
//! A title is one stored `record`. A `check` looks for new files (`scan`), runs the pack on them (`staging`), and takes
//! in what it found (`findings`, `alerts`). `scheduler` decides when, and `notices` tells people.

mod alerts;
mod check;
mod definition;
mod edits;
mod findings;
mod ledger;
mod metrics;
mod notices;
mod record;
mod scan;
mod schedule;
mod scheduler;
mod service;
mod settings;
mod staging;
mod views;
mod wording;

pub(crate) use definition::Authority;
pub(crate) use record::{TITLES, Title};
pub use scan::{SourceFile, Sources};
pub use service::{Titles, TitlesParts};
pub use settings::TitleSettings;
pub(crate) use views::{CARDS, PortfolioQuery, Showing};
