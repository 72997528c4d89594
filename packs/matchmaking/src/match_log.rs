//! A match log in memory: interned names and one array a column, in time order.

use std::ops::Range;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

/// A short name, padded with zeros, and its length in the last byte.
type ShortName = [u8; 24];

/// Distinct strings, numbered in order of first appearance.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Names {
    names: Vec<Box<str>>,
    /// A key that is held in the table itself saves a slow read of memory for each row of a log.
    short_ids: HashMap<ShortName, u32>,
    long_ids: HashMap<Box<str>, u32>,
}

fn short_name(name: &str) -> Option<ShortName> {
    let mut short = ShortName::default();
    let [text @ .., length] = &mut short;
    text.get_mut(..name.len())?.copy_from_slice(name.as_bytes());
    *length = name.len() as u8;
    Some(short)
}

/// Only the names are written, since the tables follow from them.
impl Serialize for Names {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.names.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Names {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut names = Self::default();
        for name in Vec::<String>::deserialize(deserializer)? {
            names.intern(&name);
        }
        Ok(names)
    }
}

impl Names {
    pub(crate) fn intern(&mut self, name: &str) -> u32 {
        let short = short_name(name);
        let known = match &short {
            Some(short) => self.short_ids.get(short),
            None => self.long_ids.get(name),
        };
        if let Some(&id) = known {
            return id;
        }
        let id = self.names.len() as u32;
        self.names.push(name.into());
        match short {
            Some(short) => self.short_ids.insert(short, id),
            None => self.long_ids.insert(name.into(), id),
        };
        id
    }

    pub(crate) fn name(&self, id: u32) -> &str {
        &self.names[id as usize]
    }

    pub(crate) fn len(&self) -> usize {
        self.names.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// Keeps the names that `ids` use, numbered anew in that order.
    pub(crate) fn renumber(&self, ids: &mut [u32]) -> Self {
        let mut kept = Self::default();
        let mut new_ids = vec![Category::MISSING; self.len()];
        for id in ids.iter_mut().filter(|id| **id != Category::MISSING) {
            let new_id = &mut new_ids[*id as usize];
            if *new_id == Category::MISSING {
                *new_id = kept.intern(self.name(*id));
            }
            *id = *new_id;
        }
        kept
    }
}

/// A text column, such as the region. An empty cell is `Category::MISSING`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Category {
    pub names: Names,
    pub ids: Vec<u32>,
}

impl Category {
    pub(crate) const MISSING: u32 = u32::MAX;

    /// The label at an index, unless its cell is empty.
    pub(crate) fn label(&self, index: usize) -> Option<&str> {
        let id = self.ids[index];
        (id != Self::MISSING).then(|| self.names.name(id))
    }

    /// The cells at `indexes`, with only the names that they use.
    pub(crate) fn select(&self, indexes: &[u32]) -> Self {
        let mut ids = pick(&self.ids, indexes);
        Self { names: self.names.renumber(&mut ids), ids }
    }
}

/// The values at `indexes`, in that order.
pub(crate) fn pick<T: Clone>(values: &[T], indexes: &[u32]) -> Vec<T> {
    indexes.iter().map(|&index| values[index as usize].clone()).collect()
}

/// A number that the log gives for each player in each match, such as gold or damage.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Stat {
    /// The column's name in the file.
    pub name: String,
    /// By seat. NaN is an empty cell.
    pub values: Vec<f32>,
}

/// A column that is no field and no stat, kept so that matches can be chosen by it.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct OtherColumn {
    /// The column's name in the file.
    pub name: String,
    pub names: Names,
    /// By seat. An empty cell is `OtherColumn::MISSING`.
    pub ids: Vec<u16>,
}

impl OtherColumn {
    pub(crate) const MISSING: u16 = u16::MAX;
}

/// How much a log says about when its matches were played.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum TimePrecision {
    /// No times: `played_at` is all zero and the file's order stands.
    #[default]
    None,
    /// Dates, or times too coarse to tell the hour.
    Day,
    Time,
}

/// Matches hold teams, and teams hold seats. A seat is one player in one match.
///
/// Every match has two or more teams, every team one or more seats, and no player two seats in a match.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct MatchLog {
    pub players: Names,
    pub team_labels: Names,
    pub time_precision: TimePrecision,

    pub match_ids: Vec<Box<str>>,
    /// Unix seconds, never decreasing.
    pub played_at: Vec<i64>,
    /// One past each match's last team.
    pub match_team_end: Vec<u32>,
    pub mode: Option<Category>,
    pub map: Option<Category>,
    pub patch: Option<Category>,
    /// By match. NaN is an empty cell.
    pub duration_seconds: Option<Vec<f32>>,

    /// The side that the team played on. The label `NO_SIDE` stands for none.
    pub team_label: Vec<u32>,
    /// By team, what the file calls it, when some of those names are no sides. See `team_name`.
    pub team_names: Option<Category>,
    /// Lower is better; equal ranks draw.
    pub team_rank: Vec<u32>,
    /// By team. NaN is an empty cell.
    pub team_score: Option<Vec<f32>>,
    /// One past each team's last seat.
    pub team_seat_end: Vec<u32>,

    pub seat_player: Vec<u32>,
    pub seats: SeatColumns,
    /// Unix seconds, by player.
    pub account_created_at: Option<Vec<Option<i64>>>,
    /// The file's name for a column, and the field that it became.
    pub field_of_column: Vec<(String, String)>,
}

/// The optional columns, by seat. `None` is a column that the log lacks; NaN is an empty cell.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct SeatColumns {
    pub rating_before: Option<Vec<f32>>,
    /// The size of the party that the player queued with; 1 is solo.
    pub party_size: Option<Vec<u8>>,
    pub wait_seconds: Option<Vec<f32>>,
    pub latency_ms: Option<Vec<f32>>,
    pub region: Option<Category>,
    pub kills: Option<Vec<f32>>,
    pub deaths: Option<Vec<f32>>,
    pub quit: Option<Vec<bool>>,
    /// In place of `quit`, when only some of the log's files have that column.
    pub partly_logged_quit: Option<Vec<Option<bool>>>,
    pub hero: Option<Category>,
    pub role: Option<Category>,
    pub platform: Option<Category>,
    /// The arm of an experiment.
    pub arm: Option<Category>,
    /// The numbers that may tell how well a player did, kills and deaths among them.
    pub stats: Vec<Stat>,
    pub others: Vec<OtherColumn>,
}

impl SeatColumns {
    /// `None` when the seat's file does not say.
    pub(crate) fn has_quit(&self, seat: usize) -> Option<bool> {
        match &self.quit {
            Some(quit) => Some(quit[seat]),
            None => self.partly_logged_quit.as_ref()?[seat],
        }
    }
}

impl MatchLog {
    /// The label of a team with no side: on neutral ground, named after its player, or named after its result.
    pub(crate) const NO_SIDE: &str = "";

    /// What the file calls a team. For output only: it may give the result away.
    pub(crate) fn team_name(&self, team_index: usize) -> &str {
        match &self.team_names {
            Some(given) => given.names.name(given.ids[team_index]),
            None => self.team_labels.name(self.team_label[team_index]),
        }
    }

    pub(crate) fn match_count(&self) -> usize {
        self.match_team_end.len()
    }

    pub(crate) fn teams_of(&self, match_index: usize) -> Range<usize> {
        span(&self.match_team_end, match_index)
    }

    pub(crate) fn seats_of(&self, team_index: usize) -> Range<usize> {
        span(&self.team_seat_end, team_index)
    }

    pub(crate) fn seats_of_match(&self, match_index: usize) -> Range<usize> {
        let teams = self.teams_of(match_index);
        self.seats_of(teams.start).start..self.seats_of(teams.end - 1).end
    }

    /// Each of `seats`, which rise, after the index of its match.
    pub(crate) fn with_matches(&self, seats: &[u32]) -> impl Iterator<Item = (usize, usize)> {
        let mut match_index = 0;
        seats.iter().map(move |&seat| {
            while self.seats_of_match(match_index).end <= seat as usize {
                match_index += 1;
            }
            (match_index, seat as usize)
        })
    }

    pub(crate) fn roster(&self, team_index: usize) -> &[u32] {
        &self.seat_player[self.seats_of(team_index)]
    }

    /// Appends a match of `(label, rank, roster)` teams. The caller extends any optional columns.
    pub(crate) fn push_match(&mut self, id: &str, played_at: i64, teams: &[(&str, u32, &[u32])]) {
        for &(label, rank, roster) in teams {
            self.seat_player.extend_from_slice(roster);
            self.team_label.push(self.team_labels.intern(label));
            self.team_rank.push(rank);
            self.team_seat_end.push(self.seat_player.len() as u32);
        }
        self.match_ids.push(id.into());
        self.played_at.push(played_at);
        self.match_team_end.push(self.team_rank.len() as u32);
    }
}

fn span(ends: &[u32], index: usize) -> Range<usize> {
    let start = index.checked_sub(1).map_or(0, |previous| ends[previous]);
    start as usize..ends[index] as usize
}
