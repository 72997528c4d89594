//! Whether a day's players came back.

use super::clusters::{Blocks, MIN_DAYS, Observation};
use super::sides::{DAY, Sides};
use crate::match_log::MatchLog;

const MAX_WINDOW_DAYS: usize = 7;

/// The days within which a player must play again. `None` when a side is too short to tell.
pub(super) fn window(log: &MatchLog, sides: &Sides) -> Option<u32> {
    let days = sides.a.days(log)?.min(sides.b.days(log)?);
    (days > MIN_DAYS).then(|| (days / 3).min(MAX_WINDOW_DAYS) as u32)
}

/// One observation for each player on each day that they played: 1 if they played on a later day within the window.
/// Any match of the log counts as coming back. Days whose window passes the log's last whole day are left out.
pub(super) fn observe(
    log: &MatchLog,
    sides: &Sides,
    blocks: Blocks,
    window: u32,
) -> [Vec<Observation>; 2] {
    let day = |match_index: usize| log.played_at[match_index].div_euclid(DAY);
    let came_back = came_back(log, window);
    let last_day = day(log.match_count() - 1);
    sides.both().map(|side| {
        let mut counted_on = vec![i64::MIN; log.players.len()];
        let mut observations = Vec::new();
        for (match_index, seat) in log.with_matches(&side.seats) {
            let today = day(match_index);
            if today + i64::from(window) >= last_day {
                break;
            }
            let counted_on = &mut counted_on[log.seat_player[seat] as usize];
            if std::mem::replace(counted_on, today) != today {
                let block = blocks.of_match(log, match_index);
                let seats = seat as u32..seat as u32 + 1;
                observations.push(Observation { value: came_back[seat].into(), block, seats });
            }
        }
        observations
    })
}

/// By seat.
fn came_back(log: &MatchLog, window: u32) -> Vec<bool> {
    #[derive(Clone, Copy)]
    struct Later {
        day: i64,
        came_back: bool,
    }
    let mut later = vec![Later { day: i64::MAX, came_back: false }; log.players.len()];
    let mut by_seat = vec![false; log.seat_player.len()];
    for match_index in (0..log.match_count()).rev() {
        let day = log.played_at[match_index].div_euclid(DAY);
        for seat in log.seats_of_match(match_index) {
            let later = &mut later[log.seat_player[seat] as usize];
            if later.day != day {
                *later = Later { day, came_back: later.day <= day + i64::from(window) };
            }
            by_seat[seat] = later.came_back;
        }
    }
    by_seat
}
