//! What the rating model believed before each match. The other analyses build on it.

/// Pre-match beliefs, made without that match's result. Skills are in Elo points, centred on 1500.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct SkillHistory {
    /// By seat.
    pub skill: Vec<f32>,
    /// By seat: the standard deviation of `skill`.
    pub deviation: Vec<f32>,
    /// By team: its chance of winning given no draw or, among more than two teams, of finishing first.
    pub win_probability: Vec<f64>,
}

/// What scores, stats and offsets say about skill, in log-odds. An empty list is absent, and NaN is a missing value.
///
/// The result's share is taken out of the performances, so they are evidence beside it.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Evidence {
    /// By team: its strength, plus noise and a level that the whole match shares.
    pub team_performance: Vec<f32>,
    /// The variance of that noise.
    pub team_noise: f64,
    /// By seat: skill and offset, plus the player's style, noise and a level that the whole team shares.
    pub seat_performance: Vec<f32>,
    /// The variance of that noise.
    pub seat_noise: f64,
    /// The variance of style, which lasts for a player.
    pub style_variance: f64,
    /// By seat: what its mode, role and map add to the player's skill, as believed before the match.
    pub seat_offset: Vec<f32>,
}
