//! The limits by which matches and waits are judged.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Thresholds {
    /// A match is lopsided when its favourite's chance is above this.
    pub lopsided_above: f64,
    /// A larger share of lopsided matches is too many.
    pub max_lopsided_share: f64,
    /// A wider mean gap between a match's best and worst player, in Elo points, is too wide.
    pub max_lobby_spread: f64,
    /// The target for the 90th percentile of waits.
    pub wait_target_seconds: f64,
    /// A player is established when the log holds more of their matches than this, or the game had rated them.
    pub established_after: u32,
    /// Any verdict needs this many matches among mostly established players.
    pub min_established_matches: usize,
    /// A balanced verdict needs this many established players.
    pub min_established_players: usize,
    /// A balanced verdict needs this share of all matches to be among mostly established players.
    pub min_established_share: f64,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            lopsided_above: 0.75,
            max_lopsided_share: 0.20,
            max_lobby_spread: 600.0,
            wait_target_seconds: 120.0,
            established_after: 10,
            min_established_matches: 100,
            min_established_players: 20,
            min_established_share: 0.25,
        }
    }
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("the threshold `{name}` is {value}, but must be {range}")]
pub(crate) struct InvalidThreshold {
    name: &'static str,
    value: f64,
    range: &'static str,
}

impl Thresholds {
    /// Call this on thresholds that a user gave, before any analysis.
    pub(crate) fn validate(&self) -> Result<(), InvalidThreshold> {
        let check = |name, value: f64, is_valid: fn(f64) -> bool, range| {
            if is_valid(value) { Ok(()) } else { Err(InvalidThreshold { name, value, range }) }
        };
        let is_share = |share| (0.0..=1.0).contains(&share);
        check(
            "lopsided_above",
            self.lopsided_above,
            |chance| chance > 0.5 && chance < 1.0,
            "above 0.5 and below 1",
        )?;
        check("max_lopsided_share", self.max_lopsided_share, is_share, "from 0 to 1")?;
        check("min_established_share", self.min_established_share, is_share, "from 0 to 1")?;
        let is_positive = |value: f64| value > 0.0 && value.is_finite();
        check("max_lobby_spread", self.max_lobby_spread, is_positive, "above 0")?;
        check("wait_target_seconds", self.wait_target_seconds, is_positive, "above 0")
    }
}
