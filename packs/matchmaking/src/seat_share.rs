//! The share of some seats at which a thing happened, such as a win or a quit.

use crate::estimate::Estimate;
use crate::match_log::MatchLog;

/// One player's seats among the chosen ones.
#[derive(Clone, Copy, Default)]
struct Tally {
    seats: u32,
    total: f64,
}

/// `value` gives a seat's part, from 0 to 1. `None` when there are no seats.
pub(crate) fn of(seats: &[u32], log: &MatchLog, value: impl Fn(usize) -> f64) -> Option<Estimate> {
    let mut tallies = vec![Tally::default(); log.players.len()];
    for &seat in seats {
        let tally = &mut tallies[log.seat_player[seat as usize] as usize];
        tally.seats += 1;
        tally.total += value(seat as usize);
    }
    of_tallies(&tallies)
}

/// One player's seats are alike, so they count for less than independent ones would (Kish's design effect).
fn of_tallies(tallies: &[Tally]) -> Option<Estimate> {
    let seats: f64 = tallies.iter().map(|tally| f64::from(tally.seats)).sum();
    let total: f64 = tallies.iter().map(|tally| tally.total).sum();
    let share = total / seats;
    let surprise = |tally: &Tally| tally.total - share * f64::from(tally.seats);
    let variance_by_player: f64 = tallies.iter().map(|tally| surprise(tally).powi(2)).sum();
    // `max` also takes the place of 0 / 0, when the share is 0 or 1.
    let design_effect = (variance_by_player / (total * (1.0 - share))).max(1.0);
    Estimate::share(total / design_effect, seats / design_effect)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_quit_rates_interval_holds_when_a_few_players_do_most_of_the_quitting() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let truth = 0.1 * 0.5 + 0.9 * 0.02;
        let mut held = 0;
        for _ in 0..200 {
            let mut player = || {
                let habit = if random.random_bool(0.1) { 0.5 } else { 0.02 };
                let seats = random.random_range(1..60);
                let quits = (0..seats).filter(|_| random.random_bool(habit)).count();
                Tally { seats, total: quits as f64 }
            };
            let tallies: Vec<_> = (0..300).map(|_| player()).collect();
            held += usize::from(of_tallies(&tallies).unwrap().contains(truth));
        }
        assert!(held >= 180, "{held}");
        assert_eq!(of_tallies(&[Tally { seats: 9, total: 0.0 }]).unwrap().value, 0.0);
    }
}
