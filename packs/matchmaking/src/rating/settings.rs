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
    DriftPerMatch,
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
}

const COUNT: usize = Setting::LoggedPull as usize + 1;

/// A value for each setting. One that is not in use is zero.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Settings([f64; COUNT]);

impl Settings {
    /// The settings at `position`: each knob's distance from its default, in prior standard deviations.
    pub(super) fn at(knobs: &[Knob], position: &[f64]) -> Self {
        let mut settings = Self::default();
        for (knob, &distance) in knobs.iter().zip(position) {
            let shift = knob.prior_deviation * distance;
            settings[knob.setting] =
                if knob.positive { knob.default * libm::exp(shift) } else { knob.default + shift };
        }
        settings
    }

    pub(super) fn defaults(knobs: &[Knob]) -> Self {
        Self::at(knobs, &vec![0.0; knobs.len()])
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
