//! The numbers that an audit tunes.

use serde::{Deserialize, Serialize};

/// In Elo points, unless a field says otherwise. Zero, the default, turns a term off.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The standard deviation of an unrated newcomer's skill.
    pub starting_spread: f64,
    /// How far the newcomers' mean skill moves from one debut to the next.
    pub starting_skill_drift: f64,
    /// The share of the way from that mean to their first lobby's level at which a newcomer starts.
    pub lobby_pull: f64,
    /// The standard deviation of the change in skill from one match to the next.
    pub drift_per_match: f64,
    /// The standard deviation of the change in skill over a year.
    pub drift_per_year: f64,
    /// Drift over any break of a few days or more.
    pub drift_per_break: f64,
    /// Skill lost over a very long break; half of it in 90 days.
    pub rust: f64,
    /// Skill gained with experience, over a whole career.
    pub growth: f64,
    /// The number of matches that brings half of the growth.
    pub growth_matches: f64,
    /// The worth of a fully premade team.
    pub party_bonus: f64,
    /// A team's strength is its mean skill, plus this many standard deviations of its skills.
    pub carry: f64,
    /// Skill gaps count in proportion to team size to this power: 0 averages skills and 1 sums them.
    pub size_exponent: f64,
    /// The worth of having twice as many players.
    pub size_bonus: f64,
    /// How far the factor on the forecasts' log-odds, which starts at 1, moves from one match to the next.
    pub confidence_drift: f64,
    /// Elo points of skill for one standard deviation of the logged rating.
    pub logged_weight: f64,
    /// The standard deviation of skill around a player's first logged rating.
    pub logged_spread: f64,
    /// The share of a change in the logged rating that is taken over.
    pub logged_follow: f64,
    /// The share of the way to the logged rating that skill moves before each match.
    pub logged_pull: f64,
    /// The standard deviation of a player's offset in one mode.
    pub mode_spread: f64,
    /// The standard deviation of a player's offset in one role.
    pub role_spread: f64,
    /// The standard deviation of a player's offset on one map.
    pub map_spread: f64,
    /// The strength that one unit of a team's performance stands for. Zero turns team performances off.
    pub team_performance_scale: f64,
    /// The standard deviation of a team's performance around its strength, in units of performance.
    pub team_performance_noise: f64,
    /// Added to a winner's performance and taken from a loser's, since performances are measured net of the result.
    pub result_credit: f64,
    /// The share of a result's pull on ratings that is left to the teams' performances, when they are known.
    pub result_discount: f64,
    /// The skill that one unit of a player's performance stands for. Zero turns players' performances off.
    pub seat_performance_scale: f64,
    /// The standard deviation of a player's performance from match to match, in units of performance.
    pub seat_performance_noise: f64,
    /// The standard deviation of style: what lasts in a player's stats, and does not win matches.
    pub style_spread: f64,
}
