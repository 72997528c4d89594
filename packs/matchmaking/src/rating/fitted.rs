//! Tunes the fitted model and replays the whole log with it.

use questline_core::monitor::{Cancelled, Monitor};
use questline_rating::engine::{Column, DrawModel, LoggedScale, PerformanceModel, standings};

use super::findings::{Effect, RatingFindings, System, UsedColumn};
use super::model::{Model, Shape};
use super::replay::{Belief, ELO_PER_LOGIT, Prefix, Rater, ranks};
use super::scoring::{Entry, Scorecard};
use super::settings::{Setting, Settings};
use super::terms::{self, Chosen};
use super::tuning::Trial;
use super::{effects, logged};
use crate::estimate::Mean;
use crate::match_log::MatchLog;
use crate::skill_history::{Evidence, SkillHistory};

/// The mean skill of the training seats, in Elo points.
const CENTRE: f64 = 1500.0;
/// The findings list this many effects over the whole log, and this many within a patch.
const MAX_EFFECTS: usize = 200;
const MAX_PATCH_EFFECTS: usize = 10;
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
    /// What scores, stats and offsets showed.
    pub evidence: Evidence,
    /// The rows of `effects.csv`.
    pub effects: Vec<Effect>,
    /// What `rating-model.json` holds.
    pub model: questline_rating::Model,
    pub(crate) fit: Fit,
}

impl Ratings {
    /// By player: the beliefs once the last of `matches` was played.
    pub(crate) fn after(&self, matches: &[u32], log: &MatchLog) -> Vec<PlayerRating> {
        let mut players = self.players.clone();
        let end = matches.last().map_or(0, |&last| log.seats_of_match(last as usize).end);
        // Going back from the log's end leaves each player as they were before their next match.
        for seat in (end..log.seat_player.len()).rev() {
            let player = &mut players[log.seat_player[seat] as usize];
            player.rating = self.history.skill[seat].into();
            player.deviation = self.history.deviation[seat].into();
            player.matches = player.matches.saturating_sub(1);
        }
        players
    }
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
    logged_scale: Option<LoggedScale>,
}

impl Fit {
    /// Where the game's own ratings lie, whether or not the model reads them.
    pub(crate) fn logged_scale(&self) -> Option<LoggedScale> {
        self.logged_scale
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
    let Chosen { shape, settings, undiscounted, performance } =
        terms::choose(training, &trial.favouring_recent(FITTED_RECENCY))?;
    let mut model = Model::new(Prefix::whole(log), &shape, &settings);
    let mut card = Scorecard::new(log, first_held_out);
    let Record { mut history, seat_offset, side_lifts } =
        record(log, &shape, &mut model, &mut card, monitor)?;
    let effects =
        effects::measure(log, &shape.sides, &history.win_probability, &side_lifts, monitor)?;

    let shift = centre(&mut history, training);
    let players = final_ratings(&model, &settings, shift);

    let logged_scale = logged::learn_scale(training);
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
        placeholder_rating: logged_scale.and_then(|scale| scale.placeholder).map(f64::from),
        columns: used_columns(&performance),
        unused_columns: unused_columns(log, &performance),
        effects: clearest(&effects, false, MAX_EFFECTS),
        patch_effects: clearest(&effects, true, MAX_PATCH_EFFECTS),
    };
    let draws = model.filter.draws();
    let side_advantages = model.filter.sides().iter().map(|side| side.mean).collect();
    let evidence = Evidence { seat_offset, ..performances(log, &shape, &undiscounted) };
    let model =
        questline_rating::Model { level: shift, performance, ..shape.model(log, &settings) };
    let fit = Fit { shape, settings, side_advantages, draws, logged_scale };
    Ok((
        Ratings { findings, history, players, first_held_out, evidence, effects, model, fit },
        card,
    ))
}

/// Moves every skill by one shift, which it returns, so that the training seats' mean is [`CENTRE`].
///
/// Only gaps in skill are known. The training seats set the level, so that no held-out result moves it.
fn centre(history: &mut SkillHistory, training: Prefix) -> f64 {
    let level: Mean = history.skill[training.seats()].iter().map(|&skill| skill.into()).collect();
    let shift = CENTRE - level.value().unwrap_or(0.0);
    history.skill.iter_mut().for_each(|skill| *skill += shift as f32);
    shift
}

/// What was believed before each match.
#[derive(Default)]
struct Record {
    history: SkillHistory,
    /// See [`Evidence::seat_offset`].
    seat_offset: Vec<f32>,
    /// By match: how much of the first team's chance came from its side.
    side_lifts: Vec<f32>,
}

fn record(
    log: &MatchLog,
    shape: &Shape,
    model: &mut Model,
    card: &mut Scorecard,
    monitor: &dyn Monitor,
) -> Result<Record, Cancelled> {
    let has_offsets = shape.offsets.counts.iter().any(|&count| count > 0);
    let mut record = Record::default();
    record.history.skill.reserve_exact(log.seat_player.len());
    record.history.deviation.reserve_exact(log.seat_player.len());
    Prefix::whole(log).replay(model, monitor, |match_index, model, teams| {
        let history = &mut record.history;
        card.record(match_index, model, teams);
        model.filter.push_win_chances(teams, &mut history.win_probability);
        let without_side = Belief { mean: teams[0].mean - model.side_advantage(), ..teams[0] };
        let chance = history.win_probability[log.teams_of(match_index).start];
        record.side_lifts.push((chance - model.chance(without_side, teams[1])) as f32);
        for (player, skill) in model.filter.seated().iter().zip(model.filter.seat_skills()) {
            history.skill.push((player.mean * ELO_PER_LOGIT) as f32);
            history.deviation.push((player.variance.sqrt() * ELO_PER_LOGIT) as f32);
            if has_offsets {
                record.seat_offset.push((skill.mean - player.mean) as f32);
            }
        }
    })?;
    Ok(record)
}

/// The performances on the scale of skill, as the model reads them.
fn performances(log: &MatchLog, shape: &Shape, settings: &Settings) -> Evidence {
    let logits = |setting| settings[setting] / ELO_PER_LOGIT;
    let team_scale = logits(Setting::TeamPerformanceScale);
    let seat_scale = logits(Setting::SeatPerformanceScale);
    let mut evidence = Evidence {
        team_noise: (team_scale * settings[Setting::TeamPerformanceNoise]).powi(2),
        seat_noise: (seat_scale * settings[Setting::SeatPerformanceNoise]).powi(2),
        style_variance: logits(Setting::StyleSpread).powi(2),
        ..Evidence::default()
    };
    if team_scale != 0.0 {
        let standings = (0..log.match_count()).flat_map(|index| standings(ranks(log, index)));
        for (&units, standing) in shape.performances.by_team.iter().zip(standings) {
            let shown = team_scale * f64::from(units) + logits(Setting::ResultCredit) * standing;
            evidence.team_performance.push(shown as f32);
        }
    }
    if seat_scale != 0.0 {
        evidence.seat_performance =
            shape.performances.by_seat.iter().map(|units| units * seat_scale as f32).collect();
    }
    evidence
}

fn used_columns(performance: &PerformanceModel) -> Vec<UsedColumn> {
    let used = |column: &Column| UsedColumn {
        name: column.name.clone(),
        per_minute: column.per_minute,
        team_weight: column.team_weight,
        seat_weight: column.seat_weight,
    };
    performance.columns().map(used).collect()
}

fn unused_columns(log: &MatchLog, performance: &PerformanceModel) -> Vec<String> {
    let mut names: Vec<String> = log.seats.stats.iter().map(|stat| stat.name.clone()).collect();
    names.retain(|name| performance.stats.iter().all(|used| used.name != *name));
    if log.team_score.is_some() && performance.score.is_none() {
        names.insert(0, "score".into());
    }
    names
}

/// The effects whose intervals lie furthest from zero.
fn clearest(effects: &[Effect], within_a_patch: bool, count: usize) -> Vec<Effect> {
    let mut listed = effects.to_vec();
    listed.retain(|effect| effect.patch.is_some() == within_a_patch);
    let clearance = |effect: &Effect| effect.points.low.max(-effect.points.high);
    listed.sort_by(|a, b| clearance(b).total_cmp(&clearance(a)));
    listed.truncate(count);
    listed
}

fn final_ratings(model: &Model, settings: &Settings, shift: f64) -> Vec<PlayerRating> {
    let players = model.filter.players().iter().map(|player| match player.matches {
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
