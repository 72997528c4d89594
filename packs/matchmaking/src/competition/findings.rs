//! A competition's strongest players and greatest upsets.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::schedule::Sign;
use crate::estimate::Estimate;
use crate::match_log::{MatchLog, TimePrecision};
use crate::rating::Ratings;
use crate::thresholds::Thresholds;

/// How many players, and how many upsets, are listed.
const LISTED: usize = 10;
/// Only players of the last part of the matches are listed, since the others may have retired.
const RECENT_PARTS: usize = 10;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Competition {
    pub sign: Sign,
    /// Established players of the recent matches, best first, on Questline's scale after the last match reported on.
    pub strongest: Vec<Standing>,
    /// Decided matches among established players that had a clear favourite beforehand.
    pub with_favourite: usize,
    /// The share of those that the favourite did not win.
    pub upset_share: Option<Estimate>,
    /// Least expected first.
    pub upsets: Vec<Upset>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Standing {
    pub player: String,
    pub rating: Estimate,
    pub matches: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Upset {
    pub match_id: String,
    /// Unix seconds.
    pub played_at: Option<i64>,
    pub winner: Vec<String>,
    pub favourite: Vec<String>,
    /// The winner's chance before the match, given no draw.
    pub chance: f64,
}

/// A match with one winner. Its teams are given by their index in the log.
struct Decided {
    index: usize,
    winner: usize,
    favourite: usize,
}

/// Reports on the `selected` matches, and ranks the players of the chosen `seats`. The indexes of both rise.
pub(crate) fn describe(
    sign: Sign,
    log: &MatchLog,
    ratings: &Ratings,
    selected: &[u32],
    seats: &[u32],
    thresholds: &Thresholds,
) -> Competition {
    let chances = &ratings.history.win_probability;
    let decided = decided_matches(log, chances, selected, thresholds.established_after);
    let with_favourite =
        || decided.iter().filter(|one| chances[one.favourite] > thresholds.lopsided_above);
    let lost = with_favourite().filter(|one| one.winner != one.favourite).count();

    let mut upsets: Vec<_> = decided.iter().filter(|one| one.winner != one.favourite).collect();
    upsets.sort_by(|a, b| chances[a.winner].total_cmp(&chances[b.winner]));
    let names =
        |team| log.roster(team).iter().map(|&player| log.players.name(player).to_owned()).collect();
    let upset = |one: &Decided| Upset {
        match_id: log.match_ids[one.index].to_string(),
        played_at: (log.time_precision != TimePrecision::None).then(|| log.played_at[one.index]),
        winner: names(one.winner),
        favourite: names(one.favourite),
        chance: chances[one.winner],
    };
    Competition {
        sign,
        strongest: strongest(log, ratings, selected, seats, thresholds.established_after),
        with_favourite: with_favourite().count(),
        upset_share: Estimate::share(lost as f64, with_favourite().count() as f64),
        upsets: upsets.into_iter().take(LISTED).map(upset).collect(),
    }
}

/// A win by a player whom the ratings do not know yet is no upset, so those matches are left out.
fn decided_matches(
    log: &MatchLog,
    chances: &[f64],
    selected: &[u32],
    established_after: u32,
) -> Vec<Decided> {
    let mut played = vec![0; log.players.len()];
    let mut decided = Vec::new();
    for index in 0..log.match_count() {
        let is_known = |team| {
            log.roster(team).iter().all(|&player| played[player as usize] >= established_after)
        };
        let favourite = log.teams_of(index).max_by(|&a, &b| chances[a].total_cmp(&chances[b]));
        if let Some((winner, favourite)) = sole_winner(log, index).zip(favourite)
            && is_known(winner)
            && is_known(favourite)
            && selected.binary_search(&(index as u32)).is_ok()
        {
            decided.push(Decided { index, winner, favourite });
        }
        for &player in &log.seat_player[log.seats_of_match(index)] {
            played[player as usize] += 1;
        }
    }
    decided
}

fn sole_winner(log: &MatchLog, index: usize) -> Option<usize> {
    let winner = log.teams_of(index).min_by_key(|&team| log.team_rank[team])?;
    let level = log.teams_of(index).filter(|&team| log.team_rank[team] == log.team_rank[winner]);
    (level.count() == 1).then_some(winner)
}

fn strongest(
    log: &MatchLog,
    ratings: &Ratings,
    selected: &[u32],
    seats: &[u32],
    established_after: u32,
) -> Vec<Standing> {
    let recent = &selected[selected.len() - selected.len().div_ceil(RECENT_PARTS)..];
    let first_seat = recent.first().map_or(0, |&first| log.seats_of_match(first as usize).start);
    let recent_seats = seats.iter().map(|&seat| seat as usize).filter(|&seat| seat >= first_seat);
    let mut players: Vec<_> = recent_seats.map(|seat| log.seat_player[seat]).collect();
    players.sort_unstable();
    players.dedup();
    let beliefs = ratings.after(selected, log);
    let of = |player: u32| &beliefs[player as usize];
    players.retain(|&player| of(player).matches >= established_after);
    players.sort_by(|&a, &b| of(b).rating.total_cmp(&of(a).rating));
    let standing = |player: u32| Standing {
        player: log.players.name(player).to_owned(),
        rating: Estimate::normal(of(player).rating, of(player).deviation),
        matches: of(player).matches,
    };
    players.into_iter().take(LISTED).map(standing).collect()
}
