//! Which of the fitted model's terms a log can inform, judged on its training matches.

use questline_rating::engine::LoggedScale;

use super::inputs::{Offsets, Performances};
use crate::match_log::{MatchLog, TimePrecision};
use crate::rating::logged::learn_scale;
use crate::rating::replay::Prefix;
use crate::rating::settings::{Knob, Setting, Settings};
use crate::rating::sides::Sides;

/// Fewer matches cannot show what a point of the game's rating is worth, and a guess would outweigh their results.
const MIN_MATCHES_FOR_LOGGED: usize = 20;

#[derive(Debug, Clone, Default)]
pub(in crate::rating) struct Shape {
    pub sides: Sides,
    pub logged: Option<LoggedScale>,
    pub knobs: Vec<Knob>,
    /// The mean number of players in a team.
    pub team_size: f64,
    pub performances: Performances,
    pub offsets: Offsets,
}

impl Shape {
    /// The model under these settings. A replay needs no level and no performance model, so they are left unset.
    pub(in crate::rating) fn model(
        &self,
        log: &MatchLog,
        settings: &Settings,
    ) -> questline_rating::Model {
        let named = |pair: &[u32; 2]| pair.map(|label| log.team_labels.name(label).into());
        questline_rating::Model {
            settings: settings.of_fitted_model(),
            team_size: self.team_size,
            sides: self.sides.pairs.iter().map(named).collect(),
            logged: self.logged,
            ..questline_rating::Model::default()
        }
    }

    /// The terms that need only results.
    pub(in crate::rating) fn learn(training: Prefix) -> Self {
        let log = training.log;
        let teams = training.teams().len();
        let sizes = || (0..teams).map(|team| log.seats_of(team).len());
        let smallest = sizes().min().unwrap_or(1);
        let largest = sizes().max().unwrap_or(1);
        let team_size = training.seats().len().max(1) as f64 / teams.max(1) as f64;
        let logged = learn_scale(training).filter(|_| training.matches >= MIN_MATCHES_FOR_LOGGED);

        let mut knobs = vec![
            Knob::positive(Setting::StartingSpread, 200.0 * team_size.sqrt(), 1.0),
            Knob::positive(Setting::StartingSkillDrift, 3.0, 1.0),
            Knob::signed(Setting::LobbyPull, 0.0, 0.4),
            Knob::positive(Setting::DriftPerMatch, 4.0, 1.2),
            Knob::signed(Setting::Growth, 0.0, 150.0),
            Knob::positive(Setting::GrowthMatches, 10.0, 1.0),
            Knob::positive(Setting::ConfidenceDrift, 0.001, 1.5),
        ];
        if log.time_precision != TimePrecision::None {
            knobs.extend([
                Knob::positive(Setting::DriftPerYear, 40.0, 1.2),
                Knob::positive(Setting::DriftPerBreak, 8.0, 1.2),
                Knob::signed(Setting::Rust, 0.0, 50.0),
            ]);
        }
        let party_sizes = log.seats.party_size.as_ref().map(|sizes| &sizes[training.seats()]);
        if party_sizes.is_some_and(|sizes| sizes.iter().any(|&size| size > 1)) {
            knobs.push(Knob::signed(Setting::PartyBonus, 0.0, 100.0));
        }
        if largest > 1 {
            knobs.push(Knob::signed(Setting::Carry, 0.0, 0.3));
        }
        if smallest != largest {
            knobs.extend([
                Knob::signed(Setting::SizeExponent, 0.0, 0.5),
                Knob::signed(Setting::SizeBonus, 100.0, 300.0),
            ]);
        }
        if logged.is_some() {
            knobs.extend([
                Knob::signed(Setting::LoggedWeight, 120.0, 200.0),
                Knob::positive(Setting::LoggedSpread, 100.0 * team_size.sqrt(), 1.0),
                Knob::signed(Setting::LoggedFollow, 0.5, 0.5),
                Knob::positive(Setting::LoggedPull, 0.01, 1.5),
            ]);
        }
        Self { sides: Sides::learn(training), logged, knobs, team_size, ..Self::default() }
    }
}
