//! A stand-in for the rating, from who meets whom.
//!
//! A matchmaker keeps every win rate near a half, so results alone hide most of a ladder's spread. But its strong
//! players meet strong players. Passing each player's wins on to their lobbies, again and again, leaves that pattern
//! and lets the noise die away. Nothing is passed back through the match that it came by, so a player's own results
//! hardly reach their own figure.

use super::running::RunningMean;
use crate::match_log::MatchLog;

const ROUNDS: usize = 6;

pub(super) struct Neighbours {
    /// By seat, in standard deviations: the level of the lobby's other players.
    heard: Vec<f32>,
    /// The correlation of level between the players of one match. It is near zero under random pairing.
    pub likeness: f64,
}

impl Neighbours {
    pub(super) fn find(log: &MatchLog) -> Self {
        let mut matches = vec![0.0f32; log.players.len()];
        for &player in &log.seat_player {
            matches[player as usize] += 1.0;
        }
        let mut heard = results(log);
        let mut totals = totals_by_player(log, &heard);
        for _ in 0..ROUNDS {
            totals = pass_on(log, &mut heard, &totals, &matches);
        }
        standardise(&mut heard);
        let likeness = likeness(log, &heard, &matches);
        Self { heard, likeness }
    }

    /// The level of each player's lobbies so far. Later ones would give results away, because a winner goes on to
    /// meet stronger players. The present one counts the same for all its players, so that it sets nobody apart.
    pub(super) fn level(&self, log: &MatchLog) -> RunningMean {
        let mut alike = self.heard.clone();
        for match_index in 0..log.match_count() {
            let lobby = &mut alike[log.seats_of_match(match_index)];
            let mean = lobby.iter().sum::<f32>() / lobby.len() as f32;
            lobby.fill(mean);
        }
        RunningMean::of(log, &self.heard, &alike)
    }
}

/// By seat: 1 for a team that finished in the better half, and -1 in the worse.
fn results(log: &MatchLog) -> Vec<f32> {
    let mut by_seat = Vec::with_capacity(log.seat_player.len());
    for match_index in 0..log.match_count() {
        let ranks = &log.team_rank[log.teams_of(match_index)];
        let middle = ranks.iter().map(|&rank| f64::from(rank)).sum::<f64>() / ranks.len() as f64;
        for team in log.teams_of(match_index) {
            let result = middle.total_cmp(&log.team_rank[team].into()) as i8;
            by_seat.resize(log.seats_of(team).end, f32::from(result));
        }
    }
    by_seat
}

fn totals_by_player(log: &MatchLog, by_seat: &[f32]) -> Vec<f32> {
    let mut totals = vec![0.0; log.players.len()];
    for (&player, value) in log.seat_player.iter().zip(by_seat) {
        totals[player as usize] += value;
    }
    totals
}

/// Each seat hears the mean of what the lobby's other players heard in their other matches. Returns the new totals.
fn pass_on(log: &MatchLog, heard: &mut [f32], totals: &[f32], matches: &[f32]) -> Vec<f32> {
    let mut new_totals = vec![0.0; totals.len()];
    for match_index in 0..log.match_count() {
        let seats = log.seats_of_match(match_index);
        let players = &log.seat_player[seats.clone()];
        let heard = &mut heard[seats];
        let mut lobby = 0.0;
        for (&player, heard) in players.iter().zip(heard.iter_mut()) {
            *heard = (totals[player as usize] - *heard) / matches[player as usize];
            lobby += *heard;
        }
        let share = 1.0 / (players.len() - 1) as f32;
        for (&player, heard) in players.iter().zip(heard) {
            *heard = (lobby - *heard) * share;
            new_totals[player as usize] += *heard;
        }
    }
    new_totals
}

fn standardise(values: &mut [f32]) {
    let count = values.len().max(1) as f64;
    let centre = values.iter().map(|&value| f64::from(value)).sum::<f64>() / count;
    let squares: f64 = values.iter().map(|&value| (f64::from(value) - centre).powi(2)).sum();
    let scale = (squares / count + f64::MIN_POSITIVE).sqrt().recip();
    for value in values {
        *value = ((f64::from(*value) - centre) * scale).clamp(-4.0, 4.0) as f32;
    }
}

/// Two lobbies of one player are two steps apart, so their correlation is the square of the likeness.
fn likeness(log: &MatchLog, heard: &[f32], matches: &[f32]) -> f64 {
    let totals = totals_by_player(log, heard);
    let mut products = 0.0;
    let mut squares = f64::MIN_POSITIVE;
    for (&player, &heard) in log.seat_player.iter().zip(heard) {
        let others = (matches[player as usize] - 1.0).max(1.0);
        products += f64::from(heard * (totals[player as usize] - heard) / others);
        squares += f64::from(heard * heard);
    }
    (products / squares).clamp(0.0, 1.0).sqrt()
}
