//! How the belief about one player starts, and how it moves between matches.

use serde::{Deserialize, Deserializer, Serialize};

use super::belief::{Belief, ELO_PER_LOGIT, Step};
use crate::settings::Settings;

const DAYS_PER_SECOND: f64 = 1.0 / 86_400.0;
const RUST_HALF_DAYS: f64 = 90.0;
/// About 1,700 Elo points, squared: a bound that only a corrupt date reaches.
const MAX_VARIANCE: f64 = 100.0;

/// A normal belief about a player's skill.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Player {
    /// In log-odds.
    pub mean: f64,
    /// In log-odds, squared.
    pub variance: f64,
    /// The matches learnt from.
    pub matches: u32,
    /// The skill that the last logged rating stood for. NaN before the first, which keeps a player in 32 bytes.
    #[serde(deserialize_with = "null_as_nan")]
    logged: f32,
    last_played: i64,
}

fn null_as_nan<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or(f32::NAN))
}

impl Player {
    pub(super) const UNSEEN: Self =
        Self { mean: 0.0, variance: 0.0, matches: 0, logged: f32::NAN, last_played: 0 };

    pub(super) fn is_known(&self) -> bool {
        self.matches > 0 || !self.logged.is_nan()
    }

    pub(super) fn skill(&self) -> Belief {
        Belief { mean: self.mean, variance: self.variance }
    }

    /// Takes a step on skill alone.
    pub(super) fn take(&mut self, step: Step) {
        self.mean += self.variance * step.slope;
        self.variance *= step.share_kept(self.variance);
    }
}

/// What lasts in a player's stats and does not win matches.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Style {
    pub(super) mean: f64,
    pub(super) variance: f64,
    /// With skill. Stats show only the sum of the two, so results that raise one lower the other.
    pub(super) covariance: f64,
}

impl Style {
    /// Follows a step on skill alone. Call it before the player takes that step.
    pub(super) fn follow(&mut self, player: &Player, step: Step) {
        self.mean += self.covariance * step.slope;
        self.variance = (self.variance - self.covariance.powi(2) * step.curvature).max(0.0);
        self.covariance *= step.share_kept(player.variance);
    }

    /// Takes a step on the sum of skill and style.
    pub(super) fn take_with(&mut self, player: &mut Player, step: Step) {
        let skill_part = player.variance + self.covariance;
        let style_part = self.variance + self.covariance;
        player.mean += skill_part * step.slope;
        self.mean += style_part * step.slope;
        player.variance = (player.variance - skill_part * skill_part * step.curvature).max(0.0);
        self.variance = (self.variance - style_part * style_part * step.curvature).max(0.0);
        self.covariance -= skill_part * style_part * step.curvature;
    }
}

/// Where a game's own ratings lie.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LoggedScale {
    /// Their mean.
    pub centre: f64,
    /// Their standard deviation.
    pub spread: f64,
    /// The value that the game logs for a player whom it has not rated yet.
    pub placeholder: Option<f32>,
}

impl LoggedScale {
    /// Whether this is a rating, and not a blank or the placeholder.
    #[inline]
    pub fn is_rated(&self, rating: f32) -> bool {
        rating.is_finite() && Some(rating) != self.placeholder
    }

    /// In standard deviations from the centre. `None` for a player who is not rated.
    #[inline]
    pub fn standardised(&self, rating: f32) -> Option<f64> {
        self.is_rated(rating)
            .then(|| ((f64::from(rating) - self.centre) / self.spread).clamp(-8.0, 8.0))
    }
}

/// The settings that act on a player, in log-odds.
#[derive(Debug, Clone, Copy)]
pub(super) struct Career {
    starting_variance: f64,
    match_variance: f64,
    daily_variance: f64,
    break_variance: f64,
    rust: f64,
    growth: f64,
    growth_matches: f64,
    logged_weight: f64,
    logged_variance: f64,
    logged_follow: f64,
    logged_pull: f64,
}

impl Career {
    pub(super) fn new(settings: &Settings) -> Self {
        let logits = |points: f64| points / ELO_PER_LOGIT;
        Self {
            starting_variance: logits(settings.starting_spread).powi(2),
            match_variance: logits(settings.drift_per_match).powi(2),
            daily_variance: logits(settings.drift_per_year).powi(2) / 365.25,
            break_variance: logits(settings.drift_per_break).powi(2),
            rust: logits(settings.rust),
            growth: logits(settings.growth),
            growth_matches: settings.growth_matches.max(1e-6),
            logged_weight: logits(settings.logged_weight),
            logged_variance: logits(settings.logged_spread).powi(2),
            logged_follow: settings.logged_follow,
            logged_pull: settings.logged_pull.min(1.0),
        }
    }

    pub(super) fn start(&self, player: &mut Player, mean: f64) {
        player.mean = mean;
        player.variance = self.starting_variance;
    }

    /// Brings the belief up to `now`.
    pub(super) fn advance(&self, player: &mut Player, now: i64) {
        if player.matches > 0 {
            let idle_days = now.saturating_sub(player.last_played).max(0) as f64 * DAYS_PER_SECOND;
            let drift = self.daily_variance * idle_days
                + self.break_variance * idle_days / (idle_days + 1.0);
            player.variance = (player.variance + self.match_variance + drift).min(MAX_VARIANCE);
            let career = f64::from(player.matches) + self.growth_matches;
            player.mean += self.growth * self.growth_matches / (career * (career - 1.0))
                - self.rust * idle_days / (idle_days + RUST_HALF_DAYS);
        }
        player.last_played = now;
    }

    /// Takes in the game's rating, given in standard deviations. It may reflect matches that the log lacks.
    pub(super) fn read_logged(&self, player: &mut Player, standardised: f64) {
        let skill = self.logged_weight * standardised;
        if !player.logged.is_nan() {
            player.mean += self.logged_follow * (skill - f64::from(player.logged));
            player.mean += self.logged_pull * (skill - player.mean);
        } else if player.matches == 0 {
            player.mean = skill;
            player.variance = self.logged_variance;
        } else {
            // The rating may rest on the very matches already seen, so it does not narrow the belief.
            player.mean +=
                (skill - player.mean) * player.variance / (player.variance + self.logged_variance);
        }
        player.logged = skill as f32;
    }
}
