//! Whether each newcomer came back.

use super::window::DAY;
use crate::estimate::Estimate;
use crate::match_log::MatchLog;
use crate::quality::early_seats;

/// A newcomer stayed if they played again on one of this many days after their first.
pub(super) const STAY_DAYS: i64 = 7;

/// By seat: for a newcomer's first, whether they stayed. It is `None` until the log holds all of their week.
pub(super) struct Stays(Vec<Option<bool>>);

impl Stays {
    pub(super) fn of(log: &MatchLog) -> Self {
        let day_of = |match_index: usize| log.played_at[match_index].div_euclid(DAY);
        let last_day = day_of(log.match_count() - 1);
        let is_first = early_seats(log, 1);
        let mut first_of_player = vec![None; log.players.len()];
        let mut by_seat = vec![None; log.seat_player.len()];
        for match_index in 0..log.match_count() {
            let day = day_of(match_index);
            for seat in log.seats_of_match(match_index) {
                let first = &mut first_of_player[log.seat_player[seat] as usize];
                if is_first[seat] && day + STAY_DAYS < last_day {
                    *first = Some((seat, day));
                    by_seat[seat] = Some(false);
                } else if let Some((first_seat, first_day)) = *first
                    && (1..=STAY_DAYS).contains(&(day - first_day))
                {
                    by_seat[first_seat] = Some(true);
                }
            }
        }
        Self(by_seat)
    }

    /// For each newcomer among some seats: 1 if they stayed, and 0 if not.
    pub(super) fn outcomes(&self, seats: &[u32]) -> Vec<f32> {
        seats.iter().filter_map(|&seat| self.0[seat as usize]).map(f32::from).collect()
    }

    pub(super) fn share(&self, seats: &[u32]) -> Option<Estimate> {
        let outcomes = self.outcomes(seats);
        Estimate::share(
            outcomes.iter().map(|&stayed| f64::from(stayed)).sum(),
            outcomes.len() as f64,
        )
    }
}
