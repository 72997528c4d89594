//! What a log holds that a question can name: its columns and their values, its players and its days.

use super::period::{Period, day_at};
use super::vocabulary::{ARM, HERO, MAP, MODE, PATCH, PLATFORM, REGION};
use crate::match_log::{Category, MatchLog, Names, TimePrecision};

/// A column with more values than this holds ids or measurements, which no question names.
const MAX_VALUES: usize = 500;

/// The fields whose values name kinds of match. Flags may use any other field too.
pub(super) const LABEL_FIELDS: [&str; 8] = [MODE, MAP, PATCH, REGION, HERO, "role", PLATFORM, ARM];

pub(super) struct Contents<'a> {
    /// Those that hold labels.
    pub columns: Vec<Column>,
    /// Of every column.
    pub column_names: Vec<String>,
    pub players: &'a Names,
    /// `None` in a log without times.
    pub days: Option<Period>,
}

pub(super) struct Column {
    pub name: String,
    /// In order of first appearance, so that a patch follows the one before it.
    pub values: Vec<String>,
}

impl<'a> Contents<'a> {
    pub(super) fn of(log: &'a MatchLog) -> Self {
        let mut columns = Vec::new();
        let others = log.seats.others.iter().map(|other| other.name.as_str());
        for name in LABEL_FIELDS.into_iter().chain(others) {
            if let Some(labels) = log.seat_labels(name)
                && labels.names.len() <= MAX_VALUES
            {
                columns.push(Column { name: name.to_owned(), values: values_of(&labels) });
            }
        }
        Self {
            columns,
            column_names: log.column_names(),
            players: &log.players,
            days: days_of(log),
        }
    }

    pub(super) fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name.eq_ignore_ascii_case(name))
    }

    /// Empty when there is no such column.
    pub(super) fn values(&self, name: &str) -> &[String] {
        self.column(name).map_or(&[], |column| &column.values)
    }
}

/// The values that are in use, in order of first appearance.
pub(super) fn values_of(labels: &Category) -> Vec<String> {
    let mut is_seen = vec![false; labels.names.len()];
    let mut values = Vec::new();
    for &id in labels.ids.iter().filter(|&&id| id != Category::MISSING) {
        if !std::mem::replace(&mut is_seen[id as usize], true) {
            values.push(labels.names.name(id).to_owned());
        }
    }
    values
}

pub(super) fn days_of(log: &MatchLog) -> Option<Period> {
    if log.time_precision == TimePrecision::None {
        return None;
    }
    Some(Period { first: day_at(*log.played_at.first()?), last: day_at(*log.played_at.last()?) })
}
