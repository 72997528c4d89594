//! What the comparison of rating systems found.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::settings::Setting;
use crate::estimate::Estimate;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum System {
    /// Questline's fitted Bayesian model.
    Fitted,
    Elo,
    Glicko2,
    WengLin,
    /// The game's own `rating_before`.
    Logged,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct RatingFindings {
    pub training_matches: usize,
    /// How many of the training matches, from the first on, the settings were tuned on.
    pub tuning_matches: usize,
    pub held_out_matches: usize,
    /// Held-out matches that were not a draw.
    pub scored_matches: usize,
    /// Matches of more than two teams, which are scored on pairs of opponents.
    pub free_for_all_matches: usize,
    pub drawn_matches: usize,
    /// Lowest held-out log loss first.
    pub systems: Vec<SystemScore>,
    /// The tuned system with the lowest `validation_log_loss`. Its settings are in `systems`.
    pub recommended: System,
    /// The fitted model's held-out forecasts. Empty bins are left out.
    pub calibration: Vec<CalibrationBin>,
    /// A logged rating so common that it was taken to mean "not rated yet".
    pub placeholder_rating: Option<f64>,
    /// The score and the stats that the fitted model learns from, after each match.
    #[serde(default)]
    pub columns: Vec<UsedColumn>,
    /// Those that did not improve its forecasts of the training matches.
    #[serde(default)]
    pub unused_columns: Vec<String>,
    /// Over the whole log, clearest first. `effects.csv` has them all.
    #[serde(default)]
    pub effects: Vec<Effect>,
    /// The clearest effects within one patch.
    #[serde(default)]
    pub patch_effects: Vec<Effect>,
}

/// A weight is for one standard deviation of the column. Below zero, less is better.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct UsedColumn {
    pub name: String,
    pub per_minute: bool,
    /// In a team's performance against other teams.
    pub team_weight: f64,
    /// In a player's performance against teammates.
    pub seat_weight: f64,
}

/// How much more often a hero or a side wins than its players' skill explains.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Effect {
    pub field: EffectField,
    pub value: String,
    /// For a map, the side whose advantage on it this is.
    pub side: Option<String>,
    /// `None` for the whole log.
    pub patch: Option<String>,
    /// Decisive two-team matches.
    pub matches: usize,
    /// In points of win rate.
    pub points: Estimate,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum EffectField {
    Hero,
    Map,
    Side,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct SystemScore {
    pub system: System,
    /// `false` is the system at its published defaults.
    pub tuned: bool,
    pub settings: Vec<SettingValue>,
    /// On the last quarter of the training matches.
    pub validation_log_loss: Option<f64>,
    /// On held-out matches; a coin scores 0.693. `None` with fewer than two scored matches.
    pub log_loss: Option<Estimate>,
    /// This log loss less the fitted model's, paired by match. Above zero is worse. `None` for the fitted model.
    pub behind_fitted: Option<Estimate>,
    /// The share of a match's pairs of opponents put in the right order, averaged over held-out matches.
    pub pairwise_accuracy: Option<Estimate>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct SettingValue {
    pub setting: Setting,
    pub value: f64,
}

/// Forecasts that gave the favourite a chance from `from` up to `to`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct CalibrationBin {
    pub from: f64,
    pub to: f64,
    pub forecasts: usize,
    pub predicted: f64,
    /// How often the favourite won.
    pub observed: Estimate,
}

#[cfg(test)]
impl RatingFindings {
    pub(crate) fn score(&self, system: System, tuned: bool) -> Option<&SystemScore> {
        self.systems.iter().find(|score| score.system == system && score.tuned == tuned)
    }
}
