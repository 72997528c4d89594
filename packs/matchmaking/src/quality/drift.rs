//! Inflation and deflation of the game's own rating. Results alone show only gaps in skill, never its level.

use std::ops::Range;

use super::findings::{DriftPeriod, RatingDrift, Unsupported};
use crate::estimate::Mean;
use crate::match_log::{MatchLog, TimePrecision};
use crate::rating::Ratings;

const PERIODS: usize = 5;
const MIN_MATCHES_A_PERIOD: usize = 10;

pub(super) fn measure(log: &MatchLog, ratings: &Ratings) -> Result<RatingDrift, Unsupported> {
    let logged = log.seats.rating_before.as_ref().ok_or(Unsupported::NotLogged)?;
    if log.match_count() < PERIODS * MIN_MATCHES_A_PERIOD {
        return Err(Unsupported::TooFewMatches);
    }
    let scale = ratings.fit.logged_scale().ok_or(Unsupported::NoVariation)?;
    let is_rated = |rating| scale.is_rated(rating);
    let edge = |period: usize| period * log.match_count() / PERIODS;
    let mut periods = Vec::new();
    let mut ratings_by_period = Vec::new();
    for period in 0..PERIODS {
        let matches = edge(period)..edge(period + 1);
        let has_times = log.time_precision != TimePrecision::None;
        let starts_at = has_times.then(|| log.played_at[matches.start]);
        let by_player = ratings_by_player(log, logged, matches, is_rated);
        let active: Mean = by_player.iter().filter_map(Mean::value).collect();
        let mean_rating = active.estimate().ok_or(Unsupported::TooFewMatches)?;
        periods.push(DriftPeriod { starts_at, players: active.count(), mean_rating });
        ratings_by_period.push(by_player);
    }
    let mut returning = Mean::default();
    for (first, last) in ratings_by_period[0].iter().zip(&ratings_by_period[PERIODS - 1]) {
        if let (Some(first), Some(last)) = (first.value(), last.value()) {
            returning.add(last - first);
        }
    }
    Ok(RatingDrift {
        change: periods[PERIODS - 1].mean_rating.minus(periods[0].mean_rating),
        change_of_returning_players: returning.estimate(),
        periods,
    })
}

/// One mean a player, because a player's matches are far from independent.
fn ratings_by_player(
    log: &MatchLog,
    logged: &[f32],
    matches: Range<usize>,
    is_rated: impl Fn(f32) -> bool,
) -> Vec<Mean> {
    let mut by_player = vec![Mean::default(); log.players.len()];
    for seat in matches.flat_map(|match_index| log.seats_of_match(match_index)) {
        if is_rated(logged[seat]) {
            by_player[log.seat_player[seat] as usize].add(logged[seat].into());
        }
    }
    by_player
}
