//! What is compared with what.

use crate::match_log::{MatchLog, TimePrecision};

pub(super) const DAY: i64 = 86_400;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Sides {
    pub by: By,
    /// Before the date, or the first value.
    pub a: Side,
    /// From the date on, or the second value.
    pub b: Side,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum By {
    /// Unix seconds.
    Date(i64),
    Field(String),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Side {
    pub label: String,
    /// The matches' indexes, rising.
    pub matches: Vec<u32>,
    /// The seats of the group's own players, rising. Waits, quitting and coming back are theirs, whatever the match.
    pub seats: Vec<u32>,
}

impl Sides {
    pub(super) fn both(&self) -> [&Side; 2] {
        [&self.a, &self.b]
    }
}

impl Side {
    /// The times of its first and last match. It must have one.
    pub(super) fn span(&self, log: &MatchLog) -> [i64; 2] {
        [0, self.matches.len() - 1].map(|place| log.played_at[self.matches[place] as usize])
    }

    /// The days on which it has matches. `None` in a log without times.
    pub(super) fn days(&self, log: &MatchLog) -> Option<usize> {
        let day = |&match_index: &u32| log.played_at[match_index as usize].div_euclid(DAY);
        let days = self.matches.chunk_by(|a, b| day(a) == day(b));
        (log.time_precision != TimePrecision::None).then(|| days.count())
    }

    pub(super) fn seats(&self) -> impl Iterator<Item = usize> {
        self.seats.iter().map(|&seat| seat as usize)
    }
}
