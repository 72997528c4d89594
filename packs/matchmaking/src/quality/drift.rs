//! Inflation and deflation of the game's own rating. Results alone show only gaps in skill, never its level.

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
    let mut periods = Vec::new();
    let (mut first, mut last) = (Vec::new(), Vec::new());
    for period in 0..PERIODS {
        let [start, end] = [period, period + 1].map(|edge| edge * log.match_count() / PERIODS);
        // One figure a player, since a player's seats are far from independent.
        let mut by_player = vec![Mean::default(); log.players.len()];
        for seat in log.seats_of_match(start).start..log.seats_of_match(end - 1).end {
            if scale.is_rated(logged[seat]) {
                by_player[log.seat_player[seat] as usize].add(logged[seat].into());
            }
        }
        let active: Mean = by_player.iter().filter_map(Mean::value).collect();
        periods.push(DriftPeriod {
            starts_at: (log.time_precision != TimePrecision::None).then(|| log.played_at[start]),
            players: active.count(),
            mean_rating: active.estimate().ok_or(Unsupported::TooFewMatches)?,
        });
        *(if period == 0 { &mut first } else { &mut last }) = by_player;
    }
    let returning: Mean = first
        .iter()
        .zip(&last)
        .filter_map(|(first, last)| Some(last.value()? - first.value()?))
        .collect();
    Ok(RatingDrift {
        change: periods[PERIODS - 1].mean_rating.minus(periods[0].mean_rating),
        change_of_returning_players: returning.estimate(),
        periods,
    })
}
