//! What a user may set for an audit.

use questline_core::context::StepContext;
use questline_core::outcome::{Cause, Failure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::thresholds::Thresholds;

/// The matchmaking pack's settings. They are flat, so that a request can change any one alone.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "MatchmakingSettings")]
#[non_exhaustive]
pub(crate) struct Settings {
    /// A match is lopsided when its favourite's chance is above this.
    #[schemars(range(min = 0.5, max = 1))]
    pub lopsided_above: f64,
    /// A larger share of lopsided matches is too many.
    #[schemars(range(min = 0, max = 1))]
    pub max_lopsided_share: f64,
    /// A wider mean gap between a match's best and worst player, in Elo points, is too wide.
    #[schemars(range(min = 0))]
    pub max_lobby_spread: f64,
    /// The target for the 90th percentile of waits.
    #[schemars(range(min = 0))]
    pub wait_target_seconds: f64,
    /// A player is established when the log holds more of their matches than this, or the game had rated them.
    pub established_after: u32,
    /// Any verdict needs this many matches among mostly established players.
    pub min_established_matches: usize,
    /// A balanced verdict needs this many established players.
    pub min_established_players: usize,
    /// A balanced verdict needs this share of all matches to be among mostly established players.
    #[schemars(range(min = 0, max = 1))]
    pub min_established_share: f64,
    /// The share of each kind of abuse flag that may be expected to be wrong. Unset, it is 0.05, or 0.07 for teams with stats.
    #[schemars(range(min = 0, max = 0.5))]
    pub false_discovery_rate: Option<f64>,
}

impl Default for Settings {
    fn default() -> Self {
        let thresholds = Thresholds::default();
        Self {
            lopsided_above: thresholds.lopsided_above,
            max_lopsided_share: thresholds.max_lopsided_share,
            max_lobby_spread: thresholds.max_lobby_spread,
            wait_target_seconds: thresholds.wait_target_seconds,
            established_after: thresholds.established_after,
            min_established_matches: thresholds.min_established_matches,
            min_established_players: thresholds.min_established_players,
            min_established_share: thresholds.min_established_share,
            false_discovery_rate: None,
        }
    }
}

impl Settings {
    /// The run's settings, once they are known to be in range.
    pub(crate) fn of(context: &StepContext) -> Result<Self, Failure> {
        let settings: Self = context.settings()?;
        settings.thresholds().validate().map_err(|error| Failure::new(Cause::BadInput, error))?;
        let rate = settings.false_discovery_rate.unwrap_or_default();
        if !(0.0..=0.5).contains(&rate) {
            let problem = format!("`false_discovery_rate` is {rate}, but must be from 0 to 0.5");
            return Err(Failure::new(Cause::BadInput, problem));
        }
        Ok(settings)
    }

    pub(crate) fn thresholds(&self) -> Thresholds {
        Thresholds {
            lopsided_above: self.lopsided_above,
            max_lopsided_share: self.max_lopsided_share,
            max_lobby_spread: self.max_lobby_spread,
            wait_target_seconds: self.wait_target_seconds,
            established_after: self.established_after,
            min_established_matches: self.min_established_matches,
            min_established_players: self.min_established_players,
            min_established_share: self.min_established_share,
        }
    }
}
