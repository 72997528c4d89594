//! Checks a plan against the log, and finds the matches that it chooses and compares.

use chrono::NaiveDate;

use super::contents::{days_of, values_of};
use super::gap::{Gap, listed};
use super::period::day_at;
use super::plan::{Filter, Plan, Split};
use crate::comparison::Side;
use crate::match_log::{Category, MatchLog};

/// What a plan comes to in one log. Matches are given by their indexes, in rising order.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Selection {
    pub matches: Vec<u32>,
    /// The seats of those matches whose players pass the filters.
    pub seats: Vec<u32>,
    /// The two sides of the comparison, if there is one.
    pub sides: Option<[Side; 2]>,
    pub player: Option<u32>,
    /// Whether the players of some match differ in a column that it was chosen or compared by.
    pub has_mixed_matches: bool,
}

impl Selection {
    /// Every match, with no comparison.
    pub(super) fn whole(log: &MatchLog) -> Self {
        Self {
            matches: (0..log.match_count() as u32).collect(),
            seats: (0..log.seat_player.len() as u32).collect(),
            sides: None,
            player: None,
            has_mixed_matches: false,
        }
    }

    /// On success, the plan's names are spelt as the log spells them.
    pub(super) fn of(plan: &mut Plan, log: &MatchLog) -> Result<Self, Gap> {
        let seats = chosen_seats(plan, log)?;
        let mut matches: Vec<u32> = log.with_matches(&seats).map(|(game, _)| game as u32).collect();
        matches.dedup();
        let sides = match &mut plan.compare {
            None => None,
            Some(Split::Date(day)) => Some(before_and_after(*day, &matches, &seats, log)?),
            Some(Split::Groups { field, a, b }) => {
                let labels = column(field, log)?;
                let ids = [value_id(a, field, &labels)?, value_id(b, field, &labels)?];
                let side = |[own, other]: [u32; 2]| Side {
                    label: labels.names.name(own).to_owned(),
                    matches: with_majority(own, other, &labels, &matches, log),
                    seats: seats
                        .iter()
                        .copied()
                        .filter(|&seat| labels.ids[seat as usize] == own)
                        .collect(),
                };
                Some([ids, [ids[1], ids[0]]].map(side))
            }
        };
        let player = plan.player.as_mut().map(|name| player_id(name, log)).transpose()?;

        let plays_in = |player| {
            let mut seats = matches.iter().flat_map(|&game| log.seats_of_match(game as usize));
            seats.any(|seat| log.seat_player[seat] == player)
        };
        let has_empty_side =
            sides.iter().flatten().any(|side| side.matches.is_empty() || side.seats.is_empty());
        if has_empty_side || player.is_some_and(|player| !plays_in(player)) {
            return Err(no_matches(plan, log));
        }
        let has_mixed_matches = plan.columns().any(|field| is_mixed(field, &matches, log));
        Ok(Self { matches, seats, sides, player, has_mixed_matches })
    }
}

fn is_mixed(field: &str, matches: &[u32], log: &MatchLog) -> bool {
    let Some(labels) = log.seat_labels(field) else { return false };
    matches.iter().any(|&game| {
        let seats = &labels.ids[log.seats_of_match(game as usize)];
        seats.iter().any(|&label| label != seats[0])
    })
}

/// The seats within the dates whose players pass every filter.
fn chosen_seats(plan: &mut Plan, log: &MatchLog) -> Result<Vec<u32>, Gap> {
    let has_dates = plan.from.is_some() || plan.to.is_some();
    if has_dates && days_of(log).is_none() {
        return Err(Gap::NoTimes);
    }
    let mut seat_passes = vec![true; log.seat_player.len()];
    for Filter { field, values } in &mut plan.filters {
        let labels = column(field, log)?;
        let ids = values.iter_mut().map(|value| value_id(value, field, &labels));
        let ids = ids.collect::<Result<Vec<_>, _>>()?;
        for (passes, id) in seat_passes.iter_mut().zip(&labels.ids) {
            *passes &= ids.contains(id);
        }
    }
    let mut seats = Vec::new();
    for game in (0..log.match_count()).filter(|&game| plan.covers(log.played_at[game])) {
        let passing = log.seats_of_match(game).filter(|&seat| seat_passes[seat]);
        seats.extend(passing.map(|seat| seat as u32));
    }
    if seats.is_empty() && plan.selects() {
        return Err(no_matches(plan, log));
    }
    Ok(seats)
}

fn no_matches(plan: &Plan, log: &MatchLog) -> Gap {
    let days = days_of(log);
    Gap::NoMatches {
        flags: plan.flags().join(" "),
        first: days.map(|days| days.first.to_string()),
        last: days.map(|days| days.last.to_string()),
    }
}

fn before_and_after(
    day: NaiveDate,
    matches: &[u32],
    seats: &[u32],
    log: &MatchLog,
) -> Result<[Side; 2], Gap> {
    days_of(log).ok_or(Gap::NoTimes)?;
    let day_of = |game: &u32| day_at(log.played_at[*game as usize]);
    let (before, after) = matches.split_at(matches.partition_point(|game| day_of(game) < day));
    if before.is_empty() || after.is_empty() {
        let written = |game: Option<&u32>| game.map(day_of).unwrap_or(day).to_string();
        let first = written(matches.first());
        let last = written(matches.last());
        return Err(Gap::DateOutside { date: day.to_string(), first, last });
    }
    let first_seat_after = log.seats_of_match(after[0] as usize).start as u32;
    let (earlier, later) = seats.split_at(seats.partition_point(|&seat| seat < first_seat_after));
    Ok([
        Side { label: "before".into(), matches: before.to_vec(), seats: earlier.to_vec() },
        Side { label: "after".into(), matches: after.to_vec(), seats: later.to_vec() },
    ])
}

/// The matches that have more players with the label `own` than with `other`.
fn with_majority(
    own: u32,
    other: u32,
    labels: &Category,
    matches: &[u32],
    log: &MatchLog,
) -> Vec<u32> {
    let has_majority = |&game: &u32| {
        let seats = &labels.ids[log.seats_of_match(game as usize)];
        let count = |id| seats.iter().filter(|&&label| label == id).count();
        count(own) > count(other)
    };
    matches.iter().copied().filter(has_majority).collect()
}

fn column(field: &mut String, log: &MatchLog) -> Result<Category, Gap> {
    let known = log.column_names();
    if let Some(name) = spelling(field, &known) {
        field.clone_from(&known[name]);
    }
    log.seat_labels(field).ok_or_else(|| Gap::missing_column(field, &known))
}

fn value_id(value: &mut String, field: &str, labels: &Category) -> Result<u32, Gap> {
    let names: Vec<_> = (0..labels.names.len() as u32).map(|id| labels.names.name(id)).collect();
    // A column of 0 and 1 is kept as false and true.
    let as_flag = || spelling(["false", "true"].get(value.parse::<usize>().ok()?)?, &names);
    let Some(id) = spelling(value, &names).or_else(as_flag) else {
        let known = listed(&values_of(labels));
        return Err(Gap::UnknownValue { field: field.to_owned(), value: value.clone(), known });
    };
    *value = names[id].to_owned();
    Ok(id as u32)
}

fn player_id(player: &mut String, log: &MatchLog) -> Result<u32, Gap> {
    let names: Vec<_> = (0..log.players.len() as u32).map(|id| log.players.name(id)).collect();
    let id =
        spelling(player, &names).ok_or_else(|| Gap::UnknownPlayer { player: player.clone() })?;
    *player = names[id].to_owned();
    Ok(id as u32)
}

/// The position of the same name, or else of the only one that differs from it in letter case alone.
fn spelling(wanted: &str, names: &[impl AsRef<str>]) -> Option<usize> {
    if let Some(exact) = names.iter().position(|name| name.as_ref() == wanted) {
        return Some(exact);
    }
    let wanted = wanted.to_lowercase();
    let mut alike =
        (0..names.len()).filter(|&index| names[index].as_ref().to_lowercase() == wanted);
    alike.next().filter(|_| alike.next().is_none())
}
