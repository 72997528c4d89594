//! Which of the columns that could name a player really does, by its values.

use foldhash::{HashMap, HashSet};
use questline_input::table::Fault;

use crate::log::columns::finder::Columns;
use crate::log::columns::vocabulary::{MATCH_ID, PLAYER};

/// Fewer matches say too little to prefer one column to another.
const MIN_MATCHES: usize = 4;
/// With no other column to turn to, seat numbers are refused only after this many matches.
const MIN_MATCHES_TO_REFUSE: usize = 10;

/// A column's sampled values, match by match.
struct Values<'a>(Vec<Vec<&'a str>>);

impl<'a> Values<'a> {
    fn of(columns: &Columns<'a>, column: usize, match_id: &[usize]) -> Self {
        let mut by_match: HashMap<Vec<&str>, Vec<&str>> = HashMap::default();
        for row in columns.table.sample() {
            if let Some(value) = row.value(column) {
                by_match
                    .entry(match_id.iter().map(|&id| row.cell(id)).collect())
                    .or_default()
                    .push(value);
            }
        }
        Self(by_match.into_values().collect())
    }

    /// The share of values that are the first of their kind.
    fn new_share(&self) -> f64 {
        let all = self.0.iter().flatten();
        all.clone().collect::<HashSet<_>>().len() as f64 / all.count().max(1) as f64
    }

    /// Whether nearly every match counts its players from 0 or 1.
    fn are_seat_numbers(&self) -> bool {
        let counts_up = |values: &&Vec<&str>| {
            values.iter().all(|value| value.parse::<usize>().is_ok_and(|seat| seat <= values.len()))
        };
        10 * self.0.iter().filter(counts_up).count() >= 9 * self.0.len()
    }

    /// Whether the values are of people: different within a match, and seen again in others.
    fn are_people(&self) -> bool {
        let are_distinct =
            |values: &&Vec<&str>| values.iter().collect::<HashSet<_>>().len() == values.len();
        self.0.len() >= MIN_MATCHES
            && 10 * self.0.iter().filter(are_distinct).count() >= 9 * self.0.len()
            && !self.are_seat_numbers()
    }
}

/// The best named column, unless it only numbers seats or rows and another holds people.
pub(crate) fn take(columns: &mut Columns<'_>) -> Result<Option<usize>, Fault> {
    let Some(named) = columns.find(&PLAYER, |_| true)? else { return Ok(None) };
    let mut match_id = columns.candidates(&MATCH_ID);
    if columns.is_open(&MATCH_ID) {
        match_id.truncate(1);
    }
    let values = Values::of(columns, named, &match_id);
    let mut chosen = named;
    if columns.is_open(&PLAYER) && values.0.len() >= MIN_MATCHES {
        let are_seats = values.are_seat_numbers();
        let are_rows = values.new_share() == 1.0;
        let is_better = |&column: &usize| {
            let other = Values::of(columns, column, &match_id);
            other.are_people() && (are_seats || other.new_share() < 0.7)
        };
        if are_seats || are_rows {
            chosen = columns.candidates(&PLAYER).into_iter().find(is_better).unwrap_or(named);
        }
        if are_seats && chosen == named && values.0.len() >= MIN_MATCHES_TO_REFUSE {
            let name = columns.name(named);
            let advice = format!(
                "--map player=COLUMN, or --map player={name} if the same few people play every match"
            );
            return Err(format!("the column {name} seems to number the seats of each match, not to name players; pass {advice}. {}", columns.choices()).into());
        }
    }
    columns.record(PLAYER.name, [chosen]);
    Ok(Some(chosen))
}
