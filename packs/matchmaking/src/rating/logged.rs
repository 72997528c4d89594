//! The game's own rating, as a forecaster and as a prior.

use std::f64::consts::LN_10;

use questline_rating::engine::LoggedScale;

use super::replay::{Belief, Prefix, Rater, logistic};
use super::settings::{Knob, Setting, Settings};
use crate::estimate::Mean;
use crate::match_log::MatchLog;

/// Taken at face value, a logged rating is on Elo's scale.
pub(super) const FACE_VALUE: [Knob; 1] = [Knob::positive(Setting::RatingScale, 400.0, 1.5)];

const MAX_SAMPLE: usize = 200_000;
/// Opponents this close, as a share of the ratings' spread, show nothing of their scale. A starting rating that is
/// taken for a real one then stretches the whole fit, so it is also looked for among players' first ratings.
const TIGHT_RANGE: f64 = 0.05;

/// Where the logged ratings of the training matches lie. `None` when the log has none, or they do not vary.
pub(super) fn learn_scale(training: Prefix) -> Option<LoggedScale> {
    let ratings = &training.log.seats.rating_before.as_ref()?[training.seats()];
    let stride = ratings.len() / MAX_SAMPLE + 1;
    let mut sample: Vec<f32> =
        ratings.iter().step_by(stride).copied().filter(|value| value.is_finite()).collect();
    let placeholder = far_commonest(&mut sample).or_else(|| {
        let spread = sample.iter().map(|&value| value.into()).collect::<Mean>().deviation()?;
        let is_tight = mean_range(training, ratings)? < TIGHT_RANGE * spread;
        far_commonest(&mut first_ratings(training, ratings)).filter(|_| is_tight)
    });
    let rated: Mean = sample
        .iter()
        .filter(|&&value| Some(value) != placeholder)
        .map(|&value| value.into())
        .collect();
    let spread = rated.deviation().filter(|&spread| spread > 0.0)?;
    Some(LoggedScale { centre: rated.value()?, spread, placeholder })
}

/// Sorts the values, and gives one that is far more common than any other.
fn far_commonest(values: &mut [f32]) -> Option<f32> {
    values.sort_by(f32::total_cmp);
    let mut runs: Vec<&[f32]> = values.chunk_by(|a, b| a == b).collect();
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    match runs[..] {
        [first, second, _, ..] if first.len() >= 10 && first.len() >= 3 * second.len() => {
            Some(first[0])
        }
        _ => None,
    }
}

/// From a match's highest rating to its lowest, on average.
fn mean_range(training: Prefix, ratings: &[f32]) -> Option<f64> {
    let range = |match_index| {
        let own = ratings[training.log.seats_of_match(match_index)].iter().copied();
        f64::from(own.clone().fold(f32::NAN, f32::max) - own.fold(f32::NAN, f32::min))
    };
    (0..training.matches).map(range).filter(|range| range.is_finite()).collect::<Mean>().value()
}

/// Each player's rating at their first match.
fn first_ratings(training: Prefix, ratings: &[f32]) -> Vec<f32> {
    let mut is_seen = vec![false; training.log.players.len()];
    let seats = training.log.seat_player.iter().zip(ratings);
    let firsts =
        seats.filter(|&(&player, _)| !std::mem::replace(&mut is_seen[player as usize], true));
    firsts.map(|(_, &rating)| rating).filter(|rating| rating.is_finite()).collect()
}

pub(super) fn knobs(scale: LoggedScale) -> [Knob; 1] {
    [Knob::positive(Setting::RatingScale, 2.0 * scale.spread, 1.5)]
}

/// A starting rating such as 1500 is the game's real guess. A zero far below all other ratings is not.
fn face_value(scale: LoggedScale, rating: f32) -> f64 {
    let is_blank =
        rating == 0.0 && scale.placeholder == Some(0.0) && scale.centre > 3.0 * scale.spread;
    if rating.is_finite() && !is_blank { rating.into() } else { scale.centre }
}

pub(super) struct Logged<'a> {
    log: &'a MatchLog,
    ratings: &'a [f32],
    scale: LoggedScale,
    logits_per_point: f64,
}

impl<'a> Logged<'a> {
    pub(super) fn new(
        prefix: Prefix<'a>,
        ratings: &'a [f32],
        scale: LoggedScale,
        settings: &Settings,
    ) -> Self {
        Self {
            log: prefix.log,
            ratings,
            scale,
            logits_per_point: LN_10 / settings[Setting::RatingScale],
        }
    }
}

impl Rater for Logged<'_> {
    fn assess(&mut self, match_index: usize, beliefs: &mut Vec<Belief>) {
        for team in self.log.teams_of(match_index) {
            let ratings = &self.ratings[self.log.seats_of(team)];
            let total: f64 = ratings.iter().map(|&rating| face_value(self.scale, rating)).sum();
            beliefs.push(Belief {
                mean: self.logits_per_point * total / ratings.len() as f64,
                variance: 0.0,
            });
        }
    }

    fn chance(&self, a: Belief, b: Belief) -> f64 {
        logistic(a.mean - b.mean)
    }

    fn learn(&mut self, _match_index: usize, _beliefs: &[Belief]) {}
}
