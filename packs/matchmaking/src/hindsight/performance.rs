//! What scores and stats say about skill: each player's usual performance in their other matches.
//!
//! It is a term like any other, so the results decide how much it counts. A match's own score or stats never enter
//! its term, which would let a lucky rout pass for a gap in skill.

use crate::match_log::MatchLog;
use crate::skill_history::Evidence;

/// A player's mean starts as if from this many average matches.
const AVERAGE_MATCHES: f32 = 3.0;

/// By seat, in standard deviations: the usual performance by the teams' scores, and by the player's own stats.
pub(super) fn usual(log: &MatchLog, evidence: &Evidence) -> Vec<Vec<f32>> {
    let mut performances = Vec::new();
    if !evidence.team_performance.is_empty() {
        performances.push(against_opponents(log, &evidence.team_performance));
    }
    if !evidence.seat_performance.is_empty() {
        performances.push(against_teammates(log, &evidence.seat_performance));
    }
    performances.into_iter().filter_map(|by_seat| in_other_matches(log, by_seat)).collect()
}

fn against_opponents(log: &MatchLog, by_team: &[f32]) -> Vec<f32> {
    let mut by_seat = Vec::with_capacity(log.seat_player.len());
    for match_index in 0..log.match_count() {
        let level = mean(&by_team[log.teams_of(match_index)]);
        for team in log.teams_of(match_index) {
            by_seat.resize(log.seats_of(team).end, by_team[team] - level);
        }
    }
    by_seat
}

fn against_teammates(log: &MatchLog, by_seat: &[f32]) -> Vec<f32> {
    let mut leads = Vec::with_capacity(by_seat.len());
    for team in 0..log.team_rank.len() {
        let members = &by_seat[log.seats_of(team)];
        let level = mean(members);
        leads.extend(members.iter().map(|performance| performance - level));
    }
    leads
}

/// Missing values are left out.
fn mean(values: &[f32]) -> f32 {
    let known = values.iter().filter(|value| value.is_finite());
    known.clone().sum::<f32>() / known.count() as f32
}

/// `None` when the players do not differ.
fn in_other_matches(log: &MatchLog, mut by_seat: Vec<f32>) -> Option<Vec<f32>> {
    let counted = |value: f32| if value.is_finite() { (value, 1.0) } else { (0.0, 0.0) };
    let mut sums = vec![(0.0, AVERAGE_MATCHES); log.players.len()];
    for (&player, &value) in log.seat_player.iter().zip(&by_seat) {
        let (value, count) = counted(value);
        sums[player as usize].0 += value;
        sums[player as usize].1 += count;
    }
    let mut squares = 0.0;
    for (&player, value) in log.seat_player.iter().zip(&mut by_seat) {
        let (total, count) = sums[player as usize];
        let (own, own_count) = counted(*value);
        *value = (total - own) / (count - own_count);
        squares += f64::from(*value).powi(2);
    }
    let deviation = (squares / by_seat.len() as f64).sqrt() as f32;
    by_seat.iter_mut().for_each(|value| *value /= deviation);
    (deviation > 1e-4).then_some(by_seat)
}
