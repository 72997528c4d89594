//! Replays rating systems over a log, and ranks them on matches that tuned none of them.

pub(crate) mod advantage;
mod calibration;
mod elo;
mod findings;
mod glicko2;
mod logged;
mod model;
mod newton;
pub(crate) mod replay;
mod sceptic;
mod scoring;
mod settings;
mod sides;
#[cfg(test)]
mod tests;
pub(crate) mod tools;
mod tuning;
mod weng_lin;

use questline_core::monitor::{Cancelled, Monitor};

use self::calibration::Calibrated;
pub(crate) use self::findings::{RatingFindings, System, SystemScore};
use self::logged::{Logged, LoggedScale};
use self::model::{DrawModel, Model, Shape};
use self::replay::{Belief, ELO_PER_LOGIT, Prefix, Rater, damping, ranks};
use self::scoring::{Entry, Scorecard};
pub(crate) use self::settings::Setting;
use self::settings::{Knob, Settings};
use self::tuning::Trial;
use crate::estimate::Mean;
use crate::match_log::MatchLog;
use crate::skill_history::SkillHistory;

const STAGE: &str = "ratings";
const STAGE_UNITS: u64 = 10;
const CENTRE: f64 = 1500.0;
/// See [`Trial::favouring_recent`]. The fitted model has terms for a cold start, so early matches mislead it less.
const FITTED_RECENCY: f64 = 0.5;
const BASELINE_RECENCY: f64 = 3.0;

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
    shape: Shape,
    settings: Settings,
    side_advantages: Vec<f64>,
    pub draws: DrawModel,
    /// By team.
    pub beliefs: Vec<Belief>,
    /// By team, under the widest spread of skill that the log does not rule out.
    pub sceptical_beliefs: Vec<Belief>,
}

impl Fit {
    pub(crate) fn logged_scale(&self) -> Option<LoggedScale> {
        self.shape.logged
    }
}

pub(crate) fn analyse(log: &MatchLog, monitor: &dyn Monitor) -> Result<Ratings, Cancelled> {
    monitor.advance(STAGE, 0, STAGE_UNITS)?;
    let first_held_out = log.match_count() * 4 / 5;
    let trial = Trial::within_budget(log, first_held_out, monitor);
    let (mut ratings, fitted) = fit(log, first_held_out, &trial, monitor)?;
    monitor.advance(STAGE, 6, STAGE_UNITS)?;

    let trial = trial.favouring_recent(BASELINE_RECENCY);
    let contest = Contest { log, first_held_out, trial: &trial, fitted: &fitted, monitor };
    let systems = &mut ratings.findings.systems;
    systems.extend(contest.enter(System::Elo, &elo::KNOBS, &elo::KNOBS, elo::Elo::new)?);
    monitor.advance(STAGE, 7, STAGE_UNITS)?;
    systems.extend(contest.enter(
        System::Glicko2,
        &glicko2::KNOBS,
        &glicko2::KNOBS,
        glicko2::Glicko2::new,
    )?);
    monitor.advance(STAGE, 8, STAGE_UNITS)?;
    systems.extend(contest.enter(
        System::WengLin,
        &weng_lin::KNOBS,
        &weng_lin::KNOBS,
        weng_lin::WengLin::new,
    )?);
    monitor.advance(STAGE, 9, STAGE_UNITS)?;
    if let Some((scale, logged)) = ratings.fit.shape.logged.zip(log.seats.rating_before.as_deref())
    {
        let build = |prefix, settings: &Settings| Logged::new(prefix, logged, scale, settings);
        systems.extend(contest.enter(
            System::Logged,
            &logged::FACE_VALUE,
            &scale.knobs(),
            build,
        )?);
    }

    let validated = systems.iter().filter(|score| score.tuned);
    let validated = validated.filter_map(|score| Some((score.system, score.validation_log_loss?)));
    if let Some((system, _)) = validated.min_by(|a, b| a.1.total_cmp(&b.1)) {
        ratings.findings.recommended = system;
    }
    let held_out_loss = |score: &SystemScore| score.log_loss.map_or(0.0, |loss| loss.value);
    systems.sort_by(|a, b| held_out_loss(a).total_cmp(&held_out_loss(b)));
    monitor.advance(STAGE, STAGE_UNITS, STAGE_UNITS)?;
    Ok(ratings)
}

/// Tunes the fitted model and replays the whole log with it.
fn fit<'a>(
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
    monitor.advance(STAGE, 5, STAGE_UNITS)?;

    let whole = Prefix::whole(log);
    let mut model = build(whole, &settings);
    let mut card = Scorecard::new(log, first_held_out);
    let mut history = SkillHistory {
        skill: Vec::with_capacity(log.seat_player.len()),
        deviation: Vec::with_capacity(log.seat_player.len()),
        win_probability: Vec::with_capacity(log.team_rank.len()),
    };
    let mut beliefs = Vec::with_capacity(log.team_rank.len());
    whole.replay(&mut model, monitor, |match_index, model, teams| {
        card.record(match_index, model, teams);
        beliefs.extend_from_slice(teams);
        push_win_probabilities(&mut history.win_probability, model, teams);
        for &player in &log.seat_player[log.seats_of_match(match_index)] {
            let player = &model.inner.players[player as usize];
            history.skill.push((player.mean * ELO_PER_LOGIT) as f32);
            history.deviation.push((player.variance.sqrt() * ELO_PER_LOGIT) as f32);
        }
    })?;

    let model = model.inner;

    // Only gaps in skill are known. The level is set by the training seats, so no held-out result moves it.
    let level: Mean = history.skill[training.seats()].iter().map(|&skill| skill.into()).collect();
    let shift = CENTRE - level.value().unwrap_or(0.0);
    history.skill.iter_mut().for_each(|skill| *skill += shift as f32);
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
    let players = players.collect();

    let all_ranks = || (0..log.match_count()).map(|match_index| ranks(log, match_index));
    let findings = RatingFindings {
        training_matches: first_held_out,
        tuning_matches: trial.prefix.matches,
        held_out_matches: log.match_count() - first_held_out,
        scored_matches: card.scored_matches(),
        free_for_all_matches: all_ranks().filter(|ranks| ranks.len() > 2).count(),
        drawn_matches: all_ranks()
            .filter(|ranks| ranks.iter().all(|&rank| rank == ranks[0]))
            .count(),
        systems: vec![card.summary(
            Entry { system: System::Fitted, tuned: true, knobs: &shape.knobs, settings },
            &card,
        )],
        recommended: System::Fitted,
        calibration: card.calibration(),
        placeholder_rating: shape.logged.and_then(|scale| scale.placeholder).map(f64::from),
    };
    let sceptical_beliefs =
        sceptic::beliefs(log, &shape, &sceptic::widen(trial, &shape, &settings)?, monitor)?;
    let (draws, side_advantages) =
        (model.draws, model.sides.iter().map(|side| side.mean).collect());
    let fit = Fit { shape, settings, side_advantages, draws, beliefs, sceptical_beliefs };
    Ok((Ratings { findings, history, players, first_held_out, fit }, card))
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

/// Scores other systems beside the fitted model.
struct Contest<'a> {
    log: &'a MatchLog,
    first_held_out: usize,
    trial: &'a Trial<'a>,
    fitted: &'a Scorecard<'a>,
    monitor: &'a dyn Monitor,
}

impl<'a> Contest<'a> {
    /// Scores a system at the defaults of `published`, and with `knobs` tuned.
    fn enter<R: Rater>(
        &self,
        system: System,
        published: &[Knob],
        knobs: &[Knob],
        build: impl Fn(Prefix<'a>, &Settings) -> R + Sync,
    ) -> Result<[SystemScore; 2], Cancelled> {
        let score = |tuned: bool, settings: Settings| {
            let rater = build(Prefix::whole(self.log), &settings);
            let card = Scorecard::new(self.log, self.first_held_out).fill(rater, self.monitor)?;
            Ok(card.summary(Entry { system, tuned, knobs, settings }, self.fitted))
        };
        let (tuned, untuned) = rayon::join(
            || score(true, self.trial.tune(knobs, &build)?),
            || score(false, Settings::defaults(published)),
        );
        let (tuned, untuned): (SystemScore, SystemScore) = (tuned?, untuned?);
        // Settings that lose to the defaults on the latest training matches are not worth recommending.
        let defaults_win = untuned.validation_log_loss < tuned.validation_log_loss;
        Ok([
            if defaults_win { SystemScore { tuned: true, ..untuned.clone() } } else { tuned },
            untuned,
        ])
    }
}
