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
