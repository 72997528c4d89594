//! Tunes the fitted model and replays the whole log with it.

use questline_core::monitor::{Cancelled, Monitor};

use super::calibration::Calibrated;
use super::findings::{RatingFindings, System};
use super::logged::LoggedScale;
use super::model::{DrawModel, Model, Shape};
use super::replay::{self, Belief, ELO_PER_LOGIT, Prefix, Rater, damping, ranks};
use super::scoring::{Entry, Scorecard};
use super::settings::{Setting, Settings};
use super::tuning::Trial;
use super::wide_spread;
use crate::estimate::Mean;
use crate::match_log::MatchLog;
use crate::skill_history::SkillHistory;

/// The mean skill of the training seats, in Elo points.
const CENTRE: f64 = 1500.0;
/// See [`Trial::favouring_recent`]. The fitted model has terms for a cold start, so early matches mislead it less.
const FITTED_RECENCY: f64 = 0.5;

/// All that the rating analysis learnt from a log.
#[derive(Debug, Clone)]
pub(crate) struct Ratings {
    pub findings: RatingFindings,
    /// The fitted model's beliefs before each match.
    pub history: SkillHistory,
    /// The fitted model's beliefs after each player's last match, by player id.
    pub players: Vec<PlayerRating>,
    /// This match and all later ones chose no model and no setting.
    pub first_held_out: usize,
    pub(crate) fit: Fit,
}

/// In Elo points.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct PlayerRating {
    pub rating: f64,
    pub deviation: f64,
    pub matches: u32,
}

/// What the quality analysis needs of the fitted model.
#[derive(Debug, Clone)]
pub(crate) struct Fit {
    pub(super) shape: Shape,
    pub(super) settings: Settings,
    pub(super) side_advantages: Vec<f64>,
    pub draws: DrawModel,
    /// By team.
    pub beliefs: Vec<Belief>,
    /// By team, under the widest spread of skill that the log does not rule out.
    pub wide_spread_beliefs: Vec<Belief>,
}

impl Fit {
    pub(crate) fn logged_scale(&self) -> Option<LoggedScale> {
        self.shape.logged
    }
}

/// Returns the ratings, and the scorecard that other systems are compared with.
pub(super) fn fit<'a>(
    log: &'a MatchLog,
    first_held_out: usize,
    trial: &Trial<'a>,
    monitor: &dyn Monitor,
) -> Result<(Ratings, Scorecard<'a>), Cancelled> {
    let training = Prefix::new(log, first_held_out);
    let shape = Shape::learn(training);
    let build = |prefix: Prefix<'a>, settings: &Settings| {
        Calibrated::new(prefix, Model::new(prefix, &shape, settings), settings)
    };
    let settings = trial.favouring_recent(FITTED_RECENCY).tune(&shape.knobs, build)?;

    let mut model = build(Prefix::whole(log), &settings);
    let mut card = Scorecard::new(log, first_held_out);
    let (mut history, beliefs) = record(log, &mut model, &mut card, monitor)?;
    let model = model.inner;

    // Only gaps in skill are known. The level is set by the training seats, so no held-out result moves it.
    let level: Mean = history.skill[training.seats()].iter().map(|&skill| skill.into()).collect();
    let shift = CENTRE - level.value().unwrap_or(0.0);
    history.skill.iter_mut().for_each(|skill| *skill += shift as f32);
    let players = final_ratings(&model, &settings, shift);

    let entry = Entry { system: System::Fitted, tuned: true, knobs: &shape.knobs, settings };
    let findings = RatingFindings {
        training_matches: first_held_out,
        tuning_matches: trial.prefix.matches,
        held_out_matches: log.match_count() - first_held_out,
        scored_matches: card.scored_matches(),
        free_for_all_matches: count_matches(log, |ranks| ranks.len() > 2),
        drawn_matches: count_matches(log, |ranks| ranks.iter().all(|&rank| rank == ranks[0])),
        systems: vec![card.summary(entry, &card)],
        recommended: System::Fitted,
        calibration: card.calibration(),
        placeholder_rating: shape.logged.and_then(|scale| scale.placeholder).map(f64::from),
    };
    let widened = wide_spread::widen(trial, &shape, &settings)?;
    let wide_spread_beliefs = wide_spread::beliefs(log, &shape, &widened, monitor)?;
    let draws = model.draws;
    let side_advantages = model.sides.iter().map(|side| side.mean).collect();
    let fit = Fit { shape, settings, side_advantages, draws, beliefs, wide_spread_beliefs };
    Ok((Ratings { findings, history, players, first_held_out, fit }, card))
}

/// Replays the log. Returns what was believed before each match, of each seat and of each team.
fn record(
    log: &MatchLog,
    model: &mut Calibrated<Model>,
    card: &mut Scorecard,
    monitor: &dyn Monitor,
) -> Result<(SkillHistory, Vec<Belief>), Cancelled> {
    let mut history = SkillHistory {
        skill: Vec::with_capacity(log.seat_player.len()),
        deviation: Vec::with_capacity(log.seat_player.len()),
        win_probability: Vec::with_capacity(log.team_rank.len()),
    };
    let mut beliefs = Vec::with_capacity(log.team_rank.len());
    Prefix::whole(log).replay(model, monitor, |match_index, model, teams| {
        card.record(match_index, model, teams);
        beliefs.extend_from_slice(teams);
        push_win_probabilities(&mut history.win_probability, model, teams);
        for &player in &log.seat_player[log.seats_of_match(match_index)] {
            let player = &model.inner.players[player as usize];
            history.skill.push((player.mean * ELO_PER_LOGIT) as f32);
            history.deviation.push((player.variance.sqrt() * ELO_PER_LOGIT) as f32);
        }
    })?;
    Ok((history, beliefs))
}

fn final_ratings(model: &Model, settings: &Settings, shift: f64) -> Vec<PlayerRating> {
    let players = model.players.iter().map(|player| match player.matches {
        0 => PlayerRating {
            rating: CENTRE,
            deviation: settings[Setting::StartingSpread],
            matches: 0,
        },
        matches => PlayerRating {
            rating: player.mean * ELO_PER_LOGIT + shift,
            deviation: player.variance.sqrt() * ELO_PER_LOGIT,
            matches,
        },
    });
    players.collect()
}

fn count_matches(log: &MatchLog, has_ranks: impl Fn(&[u32]) -> bool) -> usize {
    (0..log.match_count()).filter(|&index| has_ranks(ranks(log, index))).count()
}

fn push_win_probabilities(probabilities: &mut Vec<f64>, model: &impl Rater, teams: &[Belief]) {
    if let &[first, second] = teams {
        let chance = replay::bounded(model.chance(first, second));
        return probabilities.extend([chance, 1.0 - chance]);
    }
    let damping =
        damping(2.0 * teams.iter().map(|team| team.variance).sum::<f64>() / teams.len() as f64);
    let strongest = teams.iter().fold(f64::MIN, |strongest, team| team.mean.max(strongest));
    let odds = || teams.iter().map(|team| libm::exp((team.mean - strongest) * damping));
    let total: f64 = odds().sum();
    probabilities.extend(odds().map(|odds| odds / total));
}
