//! The numbers that tuning may change, with their defaults and priors.

use std::ops::{Index, IndexMut};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A setting of a rating system. Those of the fitted model are in Elo points, unless they say otherwise.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Setting {
    /// Elo's K.
    KFactor,
    /// Glicko-2's starting RD.
    StartingDeviation,
    /// Glicko-2's starting volatility.
    Volatility,
    /// Weng-Lin's performance noise, where a newcomer has mu 25 and sigma 25/3.
    Beta,
    /// Weng-Lin's drift a match.
    Tau,
    /// The gap in logged rating that stands for odds of ten to one.
    RatingScale,
    /// The standard deviation of an unrated newcomer's skill.
    StartingSpread,
    /// How far the newcomers' mean skill moves from one debut to the next.
    StartingSkillDrift,
    /// The share of the way from that mean to their first lobby's level at which a newcomer starts.
    LobbyPull,
    /// The standard deviation of the change in skill from one match to the next.
    DriftPerMatch,
    /// The standard deviation of the change in skill over a year.
    DriftPerYear,
    /// Drift over any break of a few days or more.
    DriftPerBreak,
    /// Skill lost over a very long break; half of it in 90 days.
    Rust,
    /// Skill gained with experience, over a whole career.
    Growth,
    /// The number of matches that brings half of the growth.
    GrowthMatches,
    /// The worth of a fully premade team.
    PartyBonus,
    /// A team's strength is its mean skill, plus this many standard deviations of its skills.
    Carry,
    /// Skill gaps count in proportion to team size to this power: 0 averages skills and 1 sums them.
    SizeExponent,
    /// The worth of having twice as many players.
    SizeBonus,
    /// How far the factor on the forecasts' log-odds, which starts at 1, moves from one match to the next.
    ConfidenceDrift,
    /// Elo points of skill for one standard deviation of the logged rating.
    LoggedWeight,
    /// The standard deviation of skill around a player's first logged rating.
    LoggedSpread,
    /// The share of a change in the logged rating that is taken over.
    LoggedFollow,
    /// The share of the way to the logged rating that skill moves before each match.
    LoggedPull,
    /// The standard deviation of a player's offset in one mode.
    ModeSpread,
    /// The standard deviation of a player's offset in one role.
    RoleSpread,
    /// The standard deviation of a player's offset on one map.
    MapSpread,
    /// The strength that one unit of a team's performance stands for. Zero turns team performances off.
    TeamPerformanceScale,
    /// The standard deviation of a team's performance around its strength, in units of performance.
    TeamPerformanceNoise,
    /// Added to a winner's performance and taken from a loser's, since performances are measured net of the result.
    ResultCredit,
    /// The share of a result's pull on ratings that is left to the teams' performances, when they are known.
    ResultDiscount,
    /// The skill that one unit of a player's performance stands for. Zero turns players' performances off.
    SeatPerformanceScale,
    /// The standard deviation of a player's performance from match to match, in units of performance.
    SeatPerformanceNoise,
    /// The standard deviation of style: what lasts in a player's stats, and does not win matches.
    StyleSpread,
}

const COUNT: usize = Setting::StyleSpread as usize + 1;

/// A value for each setting. One that is not in use is zero.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Settings([f64; COUNT]);

impl Default for Settings {
    fn default() -> Self {
        Self([0.0; COUNT])
    }
}

impl Settings {
    pub(super) fn defaults(knobs: &[Knob]) -> Self {
        Self::default().with_defaults(knobs)
    }

    pub(super) fn with_defaults(self, knobs: &[Knob]) -> Self {
        self.moved_to(knobs, &vec![0.0; knobs.len()])
    }

    /// Sets each knob to its `position`: its distance from its default, in prior standard deviations.
    pub(super) fn moved_to(mut self, knobs: &[Knob], position: &[f64]) -> Self {
        for (knob, &distance) in knobs.iter().zip(position) {
            let shift = knob.prior_deviation * distance;
            self[knob.setting] =
                if knob.positive { knob.default * libm::exp(shift) } else { knob.default + shift };
        }
        self
    }

    /// The inverse of [`Self::moved_to`].
    pub(super) fn position(&self, knobs: &[Knob]) -> Vec<f64> {
        let distance = |knob: &Knob| {
            let value = self[knob.setting];
            let shift =
                if knob.positive { libm::log(value / knob.default) } else { value - knob.default };
            shift / knob.prior_deviation
        };
        knobs.iter().map(distance).collect()
    }

    pub(super) fn of_fitted_model(&self) -> questline_rating::Settings {
        questline_rating::Settings {
            starting_spread: self[Setting::StartingSpread],
            starting_skill_drift: self[Setting::StartingSkillDrift],
            lobby_pull: self[Setting::LobbyPull],
            drift_per_match: self[Setting::DriftPerMatch],
            drift_per_year: self[Setting::DriftPerYear],
            drift_per_break: self[Setting::DriftPerBreak],
            rust: self[Setting::Rust],
            growth: self[Setting::Growth],
            growth_matches: self[Setting::GrowthMatches],
            party_bonus: self[Setting::PartyBonus],
            carry: self[Setting::Carry],
            size_exponent: self[Setting::SizeExponent],
            size_bonus: self[Setting::SizeBonus],
            confidence_drift: self[Setting::ConfidenceDrift],
            logged_weight: self[Setting::LoggedWeight],
            logged_spread: self[Setting::LoggedSpread],
            logged_follow: self[Setting::LoggedFollow],
            logged_pull: self[Setting::LoggedPull],
            mode_spread: self[Setting::ModeSpread],
            role_spread: self[Setting::RoleSpread],
            map_spread: self[Setting::MapSpread],
            team_performance_scale: self[Setting::TeamPerformanceScale],
            team_performance_noise: self[Setting::TeamPerformanceNoise],
            result_discount: self[Setting::ResultDiscount],
            result_credit: self[Setting::ResultCredit],
            seat_performance_scale: self[Setting::SeatPerformanceScale],
            seat_performance_noise: self[Setting::SeatPerformanceNoise],
            style_spread: self[Setting::StyleSpread],
        }
    }
}

impl Index<Setting> for Settings {
    type Output = f64;

    fn index(&self, setting: Setting) -> &f64 {
        &self.0[setting as usize]
    }
}

impl IndexMut<Setting> for Settings {
    fn index_mut(&mut self, setting: Setting) -> &mut f64 {
        &mut self.0[setting as usize]
    }
}

/// A setting to tune, with a normal prior that holds it near its default when the log says little.
#[derive(Debug, Clone, Copy)]
pub(super) struct Knob {
    pub setting: Setting,
    default: f64,
    prior_deviation: f64,
    positive: bool,
}

impl Knob {
    /// The prior is on the setting's logarithm.
    pub(super) const fn positive(setting: Setting, default: f64, prior_deviation: f64) -> Self {
        Self { setting, default, prior_deviation, positive: true }
    }

    pub(super) const fn signed(setting: Setting, default: f64, prior_deviation: f64) -> Self {
        Self { setting, default, prior_deviation, positive: false }
    }
}
