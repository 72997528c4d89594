//! A match before it is played, and its outcome. They are apart so that no result can reach a forecast.

use std::collections::BTreeMap;

/// All that is known before a match starts.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Match {
    /// Unix seconds.
    pub played_at: i64,
    /// Two or more.
    pub teams: Vec<Team>,
    /// As the log spells it.
    pub mode: Option<String>,
    /// As the log spells it.
    pub map: Option<String>,
}

impl Match {
    /// A match with no mode or map.
    pub fn new(played_at: i64, teams: Vec<Team>) -> Self {
        Self { played_at, teams, ..Self::default() }
    }

    pub(crate) fn seats(&self) -> impl Iterator<Item = &Seat> {
        self.teams.iter().flat_map(|team| &team.seats)
    }
}

/// One team of a match.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Team {
    /// Such as `blue` or `home`. Empty for none.
    pub side: String,
    /// One or more.
    pub seats: Vec<Seat>,
}

impl Team {
    /// A team of these players, with no side.
    pub fn of(players: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { side: String::new(), seats: players.into_iter().map(Seat::new).collect() }
    }
}

/// One player in one match.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Seat {
    /// The player's id.
    pub player: String,
    /// As the log spells it.
    pub role: Option<String>,
    /// Whether the player queued with others.
    pub in_party: bool,
    /// The game's own rating before the match, for a model that was fitted with one.
    pub logged_rating: Option<f32>,
}

impl Seat {
    /// A solo player with no role.
    pub fn new(player: impl Into<String>) -> Self {
        Self { player: player.into(), ..Self::default() }
    }
}

/// All that is known once a match has ended.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// By team. Lower is better, and equal ranks draw.
    pub ranks: Vec<u32>,
    /// By team, or empty.
    pub scores: Vec<f32>,
    /// Stats that the model counts by the minute are passed over without it.
    pub duration_seconds: Option<f32>,
    /// By player, then by the stat's name in the model. Any may be left out.
    pub stats: BTreeMap<String, BTreeMap<String, f32>>,
}

impl Outcome {
    /// A result alone.
    pub fn ranked(ranks: impl Into<Vec<u32>>) -> Self {
        Self { ranks: ranks.into(), ..Self::default() }
    }

    /// Records one of a player's stats.
    pub fn set_stat(&mut self, player: &str, stat: &str, value: f32) {
        self.stats.entry(player.into()).or_default().insert(stat.into(), value);
    }
}
