//! Which matches were among players whose skill the log can tell.

use super::findings::Established;
use super::yardstick::Yardstick;
use crate::match_log::MatchLog;

/// A player is established when the game had rated them, or when the whole log holds enough of their matches.
pub(super) fn measure(
    log: &MatchLog,
    yardstick: &Yardstick,
    selected: &[u32],
    after_matches: u32,
) -> Established {
    let mut played = vec![0; log.players.len()];
    for &player in &log.seat_player {
        played[player as usize] += 1;
    }
    let is_established =
        |player: usize| played[player] > after_matches || yardstick.hindsight.is_rated[player];
    let by_player: Vec<bool> = (0..played.len()).map(is_established).collect();

    let mut is_counted = vec![false; played.len()];
    let mut matches = Vec::new();
    for &match_index in selected {
        let players = &log.seat_player[log.seats_of_match(match_index as usize)];
        let mut established = 0;
        for &player in players {
            is_counted[player as usize] = by_player[player as usize];
            established += usize::from(by_player[player as usize]);
        }
        if 2 * established > players.len() {
            matches.push(match_index);
        }
    }
    Established {
        after_matches,
        players: is_counted.iter().filter(|&&is_counted| is_counted).count(),
        matches: matches.len(),
        share_of_matches: matches.len() as f64 / selected.len().max(1) as f64,
        lopsided_share: yardstick.balance(&matches).map(|balance| balance.lopsided_share),
    }
}
