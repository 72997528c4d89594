//! Composes the audit. Every figure is read from a step's output by its place there.

mod abuse;
mod answer;
mod breakdowns;
mod charts;
mod comparison;
mod competition;
mod compose;
mod effects;
mod files;
mod first_screen;
mod formats;
mod gates;
mod headlines;
mod intervals;
mod newcomers;
mod opening;
mod outline;
mod outputs;
mod over_time;
mod player;
mod quality;
mod queue;
mod rating;
mod side_by_side;
mod stated;
mod summary;
mod to_log;
mod working;

pub(crate) use self::compose::write;
pub(crate) use self::gates::GATES;
pub(crate) use self::outline::Part;
