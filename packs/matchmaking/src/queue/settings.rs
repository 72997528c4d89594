//! What the queue analysis takes from a run's settings and inputs.

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct QueueSettings {
    /// The target for the 90th-percentile wait.
    pub wait_target_seconds: f64,
    /// A match is lopsided when its favourite's chance is above this.
    pub lopsided_above: f64,
    /// A larger share of lopsided matches is too many.
    pub max_lopsided_share: f64,
    /// The log's share of lopsided matches, in hindsight. Without it, the forecasts are counted.
    pub lopsided_share: Option<f64>,
    /// Replaces the arrival rate that the files show.
    pub players_per_minute: Option<f64>,
    /// Whether the game fills the seats of players who leave a running match.
    pub backfill: bool,
}

impl Default for QueueSettings {
    fn default() -> Self {
        Self {
            wait_target_seconds: 120.0,
            lopsided_above: 0.75,
            max_lopsided_share: 0.2,
            lopsided_share: None,
            players_per_minute: None,
            backfill: false,
        }
    }
}
