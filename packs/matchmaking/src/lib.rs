//! Questline's matchmaking audit: how fair a game's matches are, how long players wait, and who abuses the ladder.
//!
//! [`register`] adds the pack and its tools to a registry. [`simulate`] writes logs whose truth is known.
//! [`rate`] runs an audit's rating model on a log.
//!
//! ```ignore
//! services.register_tools(&mut registry)?;
//! questline_matchmaking::register(&mut registry, &services)?;
//! ```
//!
//! Inside, `log` reads a file into a `MatchLog`, and `question` chooses among its matches.
//! `rating`, `quality`, `queue` and `abuse` measure it, and `verdict` applies
//! the rule. `skills` runs these as steps. `advice` and `report` word the findings, from the catalogues in `messages/`.

#![warn(missing_docs)]

mod abuse;
mod advice;
#[cfg(test)]
mod arena;
mod comparison;
mod competition;
mod estimate;
mod findings;
mod hindsight;
mod inspect;
mod labels;
mod log;
mod lookups;
mod manifest;
mod match_log;
mod names;
mod player;
mod quality;
mod question;
mod queue;
mod rate;
mod rating;
mod report;
mod seat_share;
mod settings;
pub mod simulate;
mod skill_history;
mod skills;
mod stated;
mod thresholds;
mod tickets;
mod tools;
mod verdict;
mod watch;

pub use manifest::register;
pub use rate::{RateError, Rated, rate};
