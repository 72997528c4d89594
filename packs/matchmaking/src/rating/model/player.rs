//! How the belief about one player starts, and how it moves between matches.

use crate::rating::replay::ELO_PER_LOGIT;
use crate::rating::settings::{Setting, Settings};

const SECONDS_PER_DAY: f64 = 86_400.0;
const RUST_HALF_DAYS: f64 = 90.0;
/// About 1,700 Elo points, squared: a bound that only a corrupt date reaches.
const MAX_VARIANCE: f64 = 100.0;

/// A normal belief about a player's skill, in log-odds.
#[derive(Debug, Clone, Copy)]
pub(in crate::rating) struct Player {
    pub mean: f64,
    pub variance: f64,
    pub matches: u32,
    /// The skill that the last logged rating stood for; NaN before the first.
    logged: f32,
    last_played: i64,
}

impl Player {
    pub(super) const UNSEEN: Self =
        Self { mean: 0.0, variance: 0.0, matches: 0, logged: f32::NAN, last_played: 0 };

    pub(super) fn is_known(&self) -> bool {
        self.matches > 0 || !self.logged.is_nan()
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
        let logits = |setting| settings[setting] / ELO_PER_LOGIT;
        Self {
            starting_variance: logits(Setting::StartingSpread).powi(2),
            match_variance: logits(Setting::DriftPerMatch).powi(2),
            daily_variance: logits(Setting::DriftPerYear).powi(2) / 365.25,
            break_variance: logits(Setting::DriftPerBreak).powi(2),
            rust: logits(Setting::Rust),
            growth: logits(Setting::Growth),
            growth_matches: settings[Setting::GrowthMatches],
            logged_weight: logits(Setting::LoggedWeight),
            logged_variance: logits(Setting::LoggedSpread).powi(2),
            logged_follow: settings[Setting::LoggedFollow],
            logged_pull: settings[Setting::LoggedPull].min(1.0),
        }
    }

    pub(super) fn start(&self, player: &mut Player, mean: f64) {
        player.mean = mean;
        player.variance = self.starting_variance;
    }

    /// Brings the belief up to `now`.
    pub(super) fn advance(&self, player: &mut Player, now: i64) {
        if player.matches > 0 {
            let idle_days = now.saturating_sub(player.last_played).max(0) as f64 / SECONDS_PER_DAY;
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
