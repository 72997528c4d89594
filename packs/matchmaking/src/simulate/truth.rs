//! A simulated log, and the truth behind it.

use crate::match_log::MatchLog;

/// What a simulated player really is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Honest, and there from the start.
    Established,
    /// Honest, and joins during the season.
    Newcomer,
    Smurf,
    /// Wins matches that a `Feeder` gives away.
    Boosted,
    Feeder,
    Deranker,
}

/// What the log does not say.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Truth {
    /// By the log's player id, in Elo points.
    pub skill: Vec<f32>,
    /// By the log's player id.
    pub role: Vec<Role>,
    /// By match: the first team's chance of winning, given no draw.
    pub first_team_win_probability: Vec<f64>,
}

/// A played season. Write it out with `write_log` and `write_truth`.
#[derive(Debug, Clone, PartialEq)]
pub struct Simulated {
    pub(crate) log: MatchLog,
    pub(crate) truth: Truth,
}
