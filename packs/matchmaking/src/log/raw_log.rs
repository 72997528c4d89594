//! A log as its rows come in: unsorted, unchecked, and compact.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::log::drop_reason::DropReason;
use crate::log::further_columns::FurtherColumns;
use crate::log::summary::{ReadSummary, as_json};
use crate::match_log::{Category, Names, pick};

/// No player, team, region or mode.
pub(crate) const NONE: u32 = u32::MAX;

/// A match's mode, map and patch.
pub(crate) const MATCH_LABELS: usize = 3;

/// Names that are the same in any letter case or Unicode form. Each keeps its first spelling.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Spellings {
    names: Names,
    by_spelling: HashMap<Box<str>, u32>,
    /// How many spellings joined an earlier one.
    pub(crate) merged: u64,
    pub(crate) exact_case: bool,
    by_folded: HashMap<Box<str>, u32>,
}

impl Spellings {
    pub(crate) fn intern(&mut self, name: &str) -> u32 {
        if self.exact_case {
            return self.names.intern(name);
        }
        if let Some(&id) = self.by_spelling.get(name) {
            return id;
        }
        let next = self.names.len() as u32;
        let id = *self.by_folded.entry(folded(name).into()).or_insert(next);
        if id == next {
            self.names.intern(name);
        } else {
            self.merged += 1;
        }
        self.by_spelling.insert(name.into(), id);
        id
    }

    /// Takes in another's names, and returns the number that each now has.
    pub(crate) fn absorb(&mut self, other: &Self) -> Vec<u32> {
        let ids = other.names().map(|name| self.intern(name)).collect();
        if other.merged > 0 {
            for spelling in other.by_spelling.keys() {
                self.intern(spelling);
            }
        }
        ids
    }

    pub(crate) fn intern_some(&mut self, name: Option<&str>) -> u32 {
        name.map_or(NONE, |name| self.intern(name))
    }

    pub(crate) fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.names.len() as u32).map(|id| self.name(id))
    }

    pub(crate) fn name(&self, id: u32) -> &str {
        self.names.name(id)
    }

    /// Numbers the names anew, in the order of `ids`, so that the order of a file's rows leaves no trace.
    pub(crate) fn renumber(&self, ids: &mut [u32]) -> Names {
        self.names.renumber(ids)
    }

    /// A text column of these names, unless it is all empty.
    pub(crate) fn category(&self, mut ids: Vec<u32>) -> Option<Category> {
        let names = self.renumber(&mut ids);
        (!names.is_empty()).then_some(Category { names, ids })
    }
}

/// A text column in file order.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct RawLabels {
    spellings: Spellings,
    ids: Vec<u32>,
}

impl RawLabels {
    pub(crate) fn push(&mut self, label: Option<&str>) {
        // The rows of one match often repeat a label.
        let is_same = |&&last: &&u32| last != NONE && label == Some(self.spellings.name(last));
        let repeated = self.ids.last().filter(is_same).copied();
        self.ids.push(repeated.unwrap_or_else(|| self.spellings.intern_some(label)));
    }

    /// As `append_column`.
    pub(crate) fn append(&mut self, more: &Self, lengths: [usize; 2]) {
        let new_ids = self.spellings.absorb(&more.spellings);
        let ids: Vec<_> =
            more.ids.iter().map(|&id| new_ids.get(id as usize).copied().unwrap_or(NONE)).collect();
        append_column(&mut self.ids, &ids, lengths, NONE);
    }

    /// The column in the order of `order`, unless it is all empty.
    pub(crate) fn into_category(self, order: &[u32]) -> Option<Category> {
        self.spellings.category(gather(self.ids, order)?)
    }
}

/// A name in lower case, with one encoding for each accent and letter.
pub(crate) fn folded(name: &str) -> String {
    if name.is_ascii() {
        name.to_lowercase()
    } else {
        name.nfc().collect::<String>().to_lowercase()
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct RawMatch {
    /// With none, the match is numbered in time order.
    pub(crate) id: Option<Box<str>>,
    /// The earliest and latest time on its rows, in Unix milliseconds.
    pub(crate) times: Option<(i64, i64)>,
    pub(crate) labels: [u32; MATCH_LABELS],
    pub(crate) duration_seconds: f32,
    /// Whether its team labels are sides, which they are not on neutral ground.
    pub(crate) has_sides: bool,
    /// The number of the file that it was first met in.
    pub(crate) part: u32,
}

impl RawMatch {
    pub(crate) fn new(id: Option<Box<str>>, has_sides: bool, part: u32) -> Self {
        Self {
            id,
            times: None,
            labels: [NONE; MATCH_LABELS],
            duration_seconds: f32::NAN,
            part,
            has_sides,
        }
    }

    /// Adds what later rows say of the same match.
    pub(crate) fn absorb(&mut self, later: &Self) {
        if let Some((first, last)) = later.times {
            self.note_time(first);
            self.note_time(last);
        }
        for (label, later) in self.labels.iter_mut().zip(later.labels) {
            if *label == NONE {
                *label = later;
            }
        }
        if self.duration_seconds.is_nan() {
            self.duration_seconds = later.duration_seconds;
        }
        self.has_sides &= later.has_sides;
    }

    pub(crate) fn note_time(&mut self, time: i64) {
        let (first, last) = self.times.unwrap_or((time, time));
        self.times = Some((first.min(time), last.max(time)));
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Seat {
    pub(crate) match_index: u32,
    pub(crate) player: u32,
    pub(crate) team: u32,
    /// Lower is better; NaN is no result.
    pub(crate) standing: f32,
}

/// The optional columns, by seat. One that the file lacks stays empty.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SeatDetails {
    pub(crate) measures: [Vec<f32>; 6],
    /// A hash of the party's id, or `NONE`.
    pub(crate) party: Vec<u32>,
    pub(crate) party_size: Vec<u8>,
    /// By `SeatLabel`.
    pub(crate) labels: [RawLabels; 5],
    /// `None` for a seat whose file has no such column.
    pub(crate) quit: Vec<Option<bool>>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct RawLog {
    #[serde(with = "as_json")]
    pub(crate) summary: ReadSummary,
    pub(crate) players: Spellings,
    pub(crate) teams: Spellings,
    pub(crate) match_labels: [Spellings; MATCH_LABELS],
    pub(crate) matches: Vec<RawMatch>,
    pub(crate) seats: Vec<Seat>,
    /// By seat, whether it is the first of its row, so that drops are counted in rows.
    pub(crate) opens_row: Vec<bool>,
    /// By seat, what its row says of the match not being played. It is empty where each row is a match.
    pub(crate) not_played: Vec<Option<DropReason>>,
    /// By seat, in Unix seconds, wrapped. It is kept only until ids have been checked.
    pub(crate) seat_times: Vec<u32>,
    pub(crate) details: SeatDetails,
    pub(crate) further: FurtherColumns,
    /// Unix seconds, by player: the earliest on any row.
    pub(crate) account_created_at: HashMap<u32, i64>,
    /// Whether standings are wins and losses, and not scores or places.
    pub(crate) results_are_wins: bool,
    /// Whether `--map` or a column's name says that ratings were taken before the match.
    pub(crate) ratings_claim_pre_match: bool,
    /// Matches that share a time stay in file order, however the times run.
    pub(crate) keeps_ties: bool,
}

/// A hash that is the same on every machine and in every release, since it decides the order of teams.
pub(crate) fn stable_hash(text: &str) -> u64 {
    scramble(text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    }))
}

/// SplitMix64's finaliser.
pub(crate) fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// A column in the order of `order`, unless the file lacks it.
pub(crate) fn gather<T: Copy>(values: Vec<T>, order: &[u32]) -> Option<Vec<T>> {
    (!values.is_empty()).then(|| pick(&values, order))
}

pub(crate) fn gather_numbers(values: Vec<f32>, order: &[u32]) -> Option<Vec<f32>> {
    gather(values, order).filter(|values| values.iter().any(|value| !value.is_nan()))
}

/// Joins a column of two logs, of `lengths` seats each. Where one lacks the column, its seats get `missing`.
pub(crate) fn append_column<T: Copy>(
    column: &mut Vec<T>,
    more: &[T],
    lengths: [usize; 2],
    missing: T,
) {
    if !column.is_empty() || !more.is_empty() {
        column.resize(lengths[0], missing);
        column.extend_from_slice(more);
        column.resize(lengths[0] + lengths[1], missing);
    }
}
