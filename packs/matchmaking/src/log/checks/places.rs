//! Checks, over the whole log, that a column taken for finishing places holds them.

use questline_input::table::Fault;

use crate::log::columns::finder::Columns;
use crate::log::columns::vocabulary::{RANK, SIDE_RANKS};
use crate::log::raw_log::RawLog;
use crate::log::warning::Warning;

/// Fewer matches say too little about a column.
const MIN_MATCHES: usize = 20;

pub(crate) fn check(columns: &Columns<'_>, raw: &mut RawLog) -> Result<(), Fault> {
    let mut guessed = [&RANK, &SIDE_RANKS[0]].into_iter().filter(|field| columns.is_open(field));
    let used =
        guessed.find_map(|field| Some((field.name, raw.summary.columns.get(field.name)?.first()?)));
    let Some((field, name)) = used.filter(|_| !raw.results_are_wins) else { return Ok(()) };
    // For each match, its best place and how many have one.
    let mut matches = vec![(f32::MAX, 0_u32); raw.matches.len()];
    for seat in raw.seats.iter().filter(|seat| !seat.standing.is_nan()) {
        let (best, placed) = &mut matches[seat.match_index as usize];
        *best = best.min(seat.standing);
        *placed += 1;
    }
    matches.retain(|&(_, placed)| placed >= 2);
    if matches.len() < MIN_MATCHES {
        return Ok(());
    }
    let count = |test: fn(&(f32, u32)) -> bool| matches.iter().filter(|game| test(game)).count();
    let negative = count(|game| game.0 < 0.0);
    let zero = count(|game| game.0 == 0.0);
    let lowest_wins = format!("--map {field}={name} if the lowest number wins");
    if negative > 0 || (zero > 0 && 20 * count(|game| game.0 == 1.0) > matches.len()) {
        let number = if negative > 0 { -1 } else { 0 };
        return Err(format!(
            "the column {name} has places below 1; pass --map last_place={number} if {number} marks those who did \
             not finish, or {lowest_wins}"
        )
        .into());
    }
    if 2 * count(|&(best, placed)| best > 1.0 && placed == 2) > matches.len() {
        return Err(format!(
            "most duels have no first place in the column {name}, so it may be a rank on the ladder; name the \
             result, as in --map score=COLUMN, or pass {lowest_wins}"
        )
        .into());
    }
    if zero > 0 {
        raw.summary.warnings.push(Warning::PlacesFromZero { column: name.clone() });
    }
    Ok(())
}
