//! The order in which a raw log's matches were played.

use crate::log::raw_log::{RawLog, RawMatch};
use crate::log::warning::Warning;

/// Indexes of the raw log's matches, by time. Ties keep the file's order, or its reverse in a file that runs backwards.
pub(crate) fn of_play(raw: &mut RawLog) -> Vec<u32> {
    let mut order: Vec<u32> = (0..raw.matches.len() as u32).collect();
    if !raw.keeps_ties && ties_run_backwards(&raw.matches) {
        order.reverse();
        raw.summary.warnings.push(Warning::NewestFirst);
    }
    order.sort_by_key(|&index| start(&raw.matches[index as usize]).unwrap_or(i64::MAX));
    order
}

fn start(game: &RawMatch) -> Option<i64> {
    game.times.map(|(first, _)| first)
}

/// A file sorted by falling dates may still list each day's matches by rising id.
fn ties_run_backwards(matches: &[RawMatch]) -> bool {
    let mut earlier = 0_u64;
    let mut later = 0_u64;
    let mut tied = 0_u64;
    let mut tied_with_rising_id = 0_u64;
    for pair in matches.windows(2) {
        let Some((first, second)) = start(&pair[0]).zip(start(&pair[1])) else { continue };
        earlier += u64::from(second < first);
        later += u64::from(second > first);
        if first == second {
            tied += 1;
            let ids = pair[0].id.as_deref().zip(pair[1].id.as_deref());
            tied_with_rising_id += u64::from(
                ids.is_some_and(|(first, second)| (second.len(), second) > (first.len(), first)),
            );
        }
    }
    earlier >= 3 && earlier >= 9 * later && 10 * tied_with_rising_id < 9 * tied
}
