//! Any column of a log by its name, for `--where` and `--compare`.

use std::fmt::Display;

use crate::log::columns::keys::key;
use crate::match_log::{Category, MatchLog, Names, OtherColumn};

/// What one value of a column belongs to.
#[derive(Clone, Copy)]
enum Level {
    Match,
    Team,
    Seat,
}

/// A column that is turned into labels only when it is asked for.
struct Column<'a> {
    name: &'a str,
    level: Level,
    labels: Box<dyn FnOnce() -> Category + 'a>,
}

impl MatchLog {
    /// The fields that the log has, and then its other columns.
    pub(crate) fn column_names(&self) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for column in columns(self) {
            if !names.iter().any(|name| name == column.name) {
                names.push(column.name.to_owned());
            }
        }
        names
    }

    /// One label a seat, from a field or from any column of the file. Letter case and punctuation do not matter.
    pub(crate) fn seat_labels(&self, name: &str) -> Option<Category> {
        let wanted = key(name);
        let mut columns = columns(self);
        let position =
            |is_it: &dyn Fn(&str) -> bool| columns.iter().position(|column| is_it(column.name));
        // A nested column also answers to the last part of its path.
        let has_leaf = |path: &str| path.rsplit('.').next().is_some_and(|leaf| key(leaf) == wanted);
        let field = self
            .field_of_column
            .iter()
            .find(|(column, _)| key(column) == wanted || has_leaf(column));
        let index = position(&|name| key(name) == wanted)
            .or_else(|| position(&|name| field.is_some_and(|(_, field)| field == name)))
            .or_else(|| position(&has_leaf))?;
        let column = columns.swap_remove(index);
        let mut labels = (column.labels)();
        labels.ids = self.by_seat(labels.ids, column.level);
        Some(labels)
    }

    fn by_seat(&self, ids: Vec<u32>, level: Level) -> Vec<u32> {
        let seats_of = match level {
            Level::Seat => return ids,
            Level::Team => Self::seats_of,
            Level::Match => Self::seats_of_match,
        };
        let mut by_seat = Vec::with_capacity(self.seat_player.len());
        for (index, id) in ids.into_iter().enumerate() {
            by_seat.resize(seats_of(self, index).end, id);
        }
        by_seat
    }
}

fn columns(log: &MatchLog) -> Vec<Column<'_>> {
    let seats = &log.seats;
    let mut columns = Columns(Vec::new());
    columns.labels("mode", Level::Match, &log.mode);
    columns.labels("map", Level::Match, &log.map);
    columns.labels("patch", Level::Match, &log.patch);
    columns.labels("region", Level::Seat, &seats.region);
    columns.labels("hero", Level::Seat, &seats.hero);
    columns.labels("role", Level::Seat, &seats.role);
    columns.labels("platform", Level::Seat, &seats.platform);
    columns.labels("arm", Level::Seat, &seats.arm);
    columns.values("party_size", Level::Seat, seats.party_size.as_deref());
    columns.values("quit", Level::Seat, seats.quit.as_deref());
    columns.values("rating_before", Level::Seat, seats.rating_before.as_deref());
    columns.values("wait_seconds", Level::Seat, seats.wait_seconds.as_deref());
    columns.values("latency_ms", Level::Seat, seats.latency_ms.as_deref());
    columns.values("kills", Level::Seat, seats.kills.as_deref());
    columns.values("deaths", Level::Seat, seats.deaths.as_deref());
    columns.values("duration_seconds", Level::Match, log.duration_seconds.as_deref());
    columns.values("score", Level::Team, log.team_score.as_deref());
    columns.values("rank", Level::Team, Some(&log.team_rank));
    columns.values("match_id", Level::Match, Some(&log.match_ids));
    columns.add("team", Level::Team, || {
        spelled((0..log.team_rank.len()).map(|team| log.team_name(team)))
    });
    columns.add("player", Level::Seat, || Category {
        names: log.players.clone(),
        ids: log.seat_player.clone(),
    });
    for other in &seats.others {
        columns.add(&other.name, Level::Seat, || widened(other));
    }
    for stat in &seats.stats {
        columns.values(&stat.name, Level::Seat, Some(&stat.values));
    }
    columns.0
}

struct Columns<'a>(Vec<Column<'a>>);

impl<'a> Columns<'a> {
    fn add(&mut self, name: &'a str, level: Level, labels: impl FnOnce() -> Category + 'a) {
        self.0.push(Column { name, level, labels: Box::new(labels) });
    }

    fn labels(&mut self, name: &'a str, level: Level, column: &'a Option<Category>) {
        if let Some(labels) = column {
            self.add(name, level, || labels.clone());
        }
    }

    fn values<T: Display + PartialEq>(
        &mut self,
        name: &'a str,
        level: Level,
        column: Option<&'a [T]>,
    ) {
        if let Some(values) = column {
            self.add(name, level, || spelled(values.iter()));
        }
    }
}

fn spelled<T: Display + PartialEq>(values: impl Iterator<Item = T>) -> Category {
    let mut names = Names::default();
    let mut id_of = |value: T| {
        // Only NaN, which is an empty cell, has no equal.
        let is_filled = value.eq(&value);
        if is_filled { names.intern(&value.to_string()) } else { Category::MISSING }
    };
    let ids = values.map(&mut id_of).collect();
    Category { names, ids }
}

fn widened(other: &OtherColumn) -> Category {
    let widen = |&id: &u16| if id == OtherColumn::MISSING { Category::MISSING } else { id.into() };
    let mut ids: Vec<u32> = other.ids.iter().map(widen).collect();
    Category { names: other.names.renumber(&mut ids), ids }
}
