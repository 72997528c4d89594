//! In a log with one row a player, finds an id that several matches share, as when each server counts from 1.

use foldhash::HashMap;

use crate::log::raw_log::{RawLog, Seat};
use crate::log::values::times::DAY_MS;

const MIN_SHARED_IDS: usize = 10;
/// Rows of one match may be stamped a little apart. Past a day they are left out, and counted.
const TELLING_GAP_MS: std::ops::RangeInclusive<i64> = 60_000..=DAY_MS;
/// This many matches are looked into.
const SAMPLE: usize = 2_000;

/// `seat_times` has each seat's time in Unix seconds, wrapped.
pub(crate) fn are_common(raw: &RawLog, seat_times: &[u32]) -> bool {
    let is_spread = |&index: &u32| {
        let times = raw.matches[index as usize].times;
        times.is_some_and(|(first, last)| TELLING_GAP_MS.contains(&(last - first)))
    };
    let spread = (0..raw.matches.len() as u32).filter(is_spread).take(SAMPLE);
    let mut matches: HashMap<u32, Vec<(u32, Seat)>> = spread.map(|index| (index, vec![])).collect();
    for (seat, &time) in raw.seats.iter().zip(seat_times) {
        if let Some(seats) = matches.get_mut(&seat.match_index) {
            seats.push((time, *seat));
        }
    }
    let looked_into = matches.len();
    let shared = matches.into_values().map(holds_several_matches).filter(|&holds| holds).count();
    shared >= MIN_SHARED_IDS && 4 * shared >= 3 * looked_into
}

/// Whether each time has a winner and a loser of its own, and is no copy of the one before.
fn holds_several_matches(mut seats: Vec<(u32, Seat)>) -> bool {
    seats.sort_unstable_by_key(|(time, seat)| (*time, seat.player));
    let by_time: Vec<_> = seats.chunk_by(|a, b| a.0 == b.0).collect();
    let is_decided =
        |seats: &&[(u32, Seat)]| seats.iter().any(|(_, seat)| seat.standing != seats[0].1.standing);
    let line = |(_, seat): &(u32, Seat)| (seat.player, seat.standing.to_bits());
    by_time.iter().all(is_decided)
        && by_time.windows(2).any(|pair| !pair[0].iter().map(line).eq(pair[1].iter().map(line)))
}
