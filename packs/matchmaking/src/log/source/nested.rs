//! Turns a nested record into rows: one for each player or team that it lists, or else one in all.
//!
//! A column is named by its path, such as `teams.players.id`.

use std::fmt::Write;
use std::ops::ControlFlow;

use csv::StringRecord;
use foldhash::HashMap;
use questline_input::table::{Fault, MAX_COLUMNS, Row, Visit};
use serde_json::Value;

use crate::log::columns::vocabulary;
use crate::log::source::structure::{self, List, Object};

/// Columns of our own, for records that have no id, and for teams that have no name or are named by their key.
pub(crate) const RECORD_NUMBER: &str = "(record number)";
pub(crate) const TEAM_NUMBER: &str = "(team number)";
pub(crate) const SIDE_KEY: &str = "(side)";

/// Lists or objects that run beside the teams or players, and the column that each item becomes.
const PARALLEL_LISTS: [(&str, &str); 6] = [
    ("ranks", "rank"),
    ("placements", "rank"),
    ("places", "rank"),
    ("scores", "score"),
    ("score", "score"),
    ("ratings", "rating"),
];

type Flow = Result<ControlFlow<()>, Fault>;

#[derive(Default)]
pub(crate) struct Flattener {
    header: Vec<String>,
    columns: HashMap<String, usize>,
    cells: Vec<String>,
    /// The cells that are set, innermost last. The first `constants` hold for a whole part.
    filled: Vec<usize>,
    constants: usize,
    path: String,
    row: StringRecord,
    records: u64,
    /// Where records are lists, the names in the part's first.
    list_names: Option<Vec<String>>,
    /// The path of each list that became rows, and whether it holds teams.
    lists: Vec<(String, bool)>,
    /// The path of the first list of objects in a record that gave one row in all.
    pub(crate) list_passed_over: Option<String>,
}

impl Flattener {
    pub(crate) fn header(&self) -> &[String] {
        &self.header
    }

    /// What a column of a list's items is, whatever the list is called: `fighters.id` is a `playerid`.
    pub(crate) fn key_by_structure(&self, column_name: &str) -> Option<String> {
        // The innermost list comes last.
        self.lists.iter().rev().find_map(|(path, of_teams)| {
            let rest = column_name.strip_prefix(path.as_str())?;
            let whose = if *of_teams { "team" } else { "player" };
            match rest.rsplit_once('.') {
                None if rest.is_empty() => Some(whose.to_owned()),
                Some(("", leaf @ ("id" | "name"))) => Some(format!("{whose}{leaf}")),
                _ => None,
            }
        })
    }

    pub(crate) fn start_part(&mut self, is_first: bool, constants: &[(&str, &str)]) {
        if is_first {
            self.records = 0;
        }
        self.list_names = None;
        self.clear_from(0);
        for &(name, value) in constants {
            self.set(name, &value.into());
        }
        self.constants = self.filled.len();
    }

    /// Visits the rows of each match in a record.
    pub(crate) fn rows(&mut self, number: u64, record: &Value, visit: Visit<'_>) -> Flow {
        let Value::Object(record) = record else { return self.list_row(number, record, visit) };
        let table = structure::listed_table(record).or_else(|| structure::transposed(record));
        let records = match &table {
            Some(rows) => rows.iter().collect(),
            None => structure::wrapped_matches(record).unwrap_or_else(|| vec![record]),
        };
        for (record, number) in records.into_iter().zip(number..) {
            self.records += 1;
            self.start_row();
            if self.expand(record, number, visit)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Visits a record that is a list of cells. The first such is the header.
    fn list_row(&mut self, number: u64, record: &Value, visit: Visit<'_>) -> Flow {
        if let Some((names, cells)) = self.list_names.as_ref().zip(record.as_array()) {
            let row = structure::named_row(names, cells);
            return self.rows(number, &row.into(), visit);
        }
        self.list_names = structure::header(record);
        if self.list_names.is_some() {
            return Ok(ControlFlow::Continue(()));
        }
        let advice =
            "--map jq='.. | arrays | select(.[0] | scalars) | {winner: .[0], loser: .[1]}'";
        let cause =
            format!("a record is not an object; for lists of a winner and a loser, pass {advice}");
        Err(Fault::at(number, cause))
    }

    /// Visits what jq made of one record. Flat objects are rows of that record, and a nested one is a record itself.
    pub(crate) fn reshaped_rows(
        &mut self,
        number: u64,
        results: Vec<Value>,
        visit: Visit<'_>,
    ) -> Flow {
        self.records += 1;
        let record_number = Value::from(self.records);
        let items = results.into_iter().flat_map(|result| match result {
            Value::Array(items) => items,
            other => vec![other],
        });
        for item in items {
            let Value::Object(fields) = &item else {
                let cause = "the jq expression must give objects; it is run on each item of a top-level list or each line, or else on the whole file";
                return Err(Fault::at(number, cause));
            };
            let flow = if fields.values().any(|value| value.is_array() || value.is_object()) {
                self.rows(number, &item, visit)?
            } else {
                self.start_row();
                for (name, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
                    self.set(name, value);
                }
                self.set(RECORD_NUMBER, &record_number);
                self.emit(number, visit)?
            };
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn start_row(&mut self) {
        self.clear_from(self.constants);
        self.path.clear();
    }

    fn expand(&mut self, object: &Object, number: u64, visit: Visit<'_>) -> Flow {
        let Some(list) = List::best_in(object) else {
            self.fill_object(object, &[]);
            return self.emit(number, visit);
        };
        self.fill_object(object, &list.taken);
        if self.path.is_empty() {
            self.set(RECORD_NUMBER, &self.records.into());
        }
        let outer_path = self.path.len();
        let outer_cells = self.filled.len();
        for (index, &(key, item)) in list.items.iter().enumerate() {
            self.fill_beside(&list, index);
            self.descend(&list.path);
            self.note_list(list.of_teams);
            if let (Some(key), false) = (key, list.of_teams) {
                self.fill_under("id", &key.into(), &[]);
            }
            let flow = match item {
                Value::Object(team) if list.of_teams => self.expand(team, number, visit)?,
                Value::Array(players) if players.iter().any(Value::is_object) => {
                    self.expand_team(players, number, visit)?
                }
                _ => {
                    self.fill_under(if item.is_array() { "players" } else { "" }, item, &[]);
                    self.emit(number, visit)?
                }
            };
            if flow.is_break() {
                return Ok(flow);
            }
            self.path.truncate(outer_path);
            self.clear_from(outer_cells);
        }
        Ok(ControlFlow::Continue(()))
    }

    /// A team that is only a list of players.
    fn expand_team(&mut self, players: &[Value], number: u64, visit: Visit<'_>) -> Flow {
        let team_cells = self.filled.len();
        for player in players {
            self.fill_under("players", player, &[]);
            if self.emit(number, visit)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            self.clear_from(team_cells);
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Sets what the list's owner says of one item.
    fn fill_beside(&mut self, list: &List<'_>, index: usize) {
        let (key, item) = list.items[index];
        match key {
            _ if !list.of_teams => {}
            Some(key) => self.set(SIDE_KEY, &key.into()),
            None => self.set(TEAM_NUMBER, &index.into()),
        }
        for (name, column) in PARALLEL_LISTS {
            match (list.owner.get(name), key) {
                (Some(Value::Array(values)), _) => {
                    self.set(column, values.get(index).unwrap_or(&Value::Null))
                }
                (Some(Value::Object(values)), Some(key)) => {
                    self.set(column, values.get(key).unwrap_or(&Value::Null))
                }
                _ => {}
            }
        }
        if let Some(team) = list.team_of(item) {
            self.fill_under("teams", team, &[]);
        }
    }

    fn note_list(&mut self, of_teams: bool) {
        if self.lists.len() < 20 && self.lists.iter().all(|(path, _)| *path != self.path) {
            self.lists.push((self.path.clone(), of_teams));
        }
    }

    fn descend(&mut self, key: &str) {
        if !self.path.is_empty() && !key.is_empty() {
            self.path.push('.');
        }
        self.path.push_str(key);
    }

    fn fill_object(&mut self, object: &Object, taken: &[&Value]) {
        for (key, value) in object {
            self.fill_under(key, value, taken);
        }
    }

    fn fill_under(&mut self, key: &str, value: &Value, taken: &[&Value]) {
        let outer = self.path.len();
        self.descend(key);
        match value {
            _ if taken.iter().any(|&taken| std::ptr::eq(taken, value)) => {}
            Value::Object(inner) => match structure::plain_value(key, inner) {
                Some(plain) => self.fill_under("", &plain, &[]),
                None => self.fill_object(inner, taken),
            },
            Value::Array(items) if items.is_empty() => {}
            Value::Array(items) if items.iter().any(Value::is_object) => {
                // The players of one side become slots: `winners.1.id`. Other lists of objects are detail.
                if self.path.rsplit('.').take(2).any(vocabulary::names_a_side)
                    && vocabulary::is_known(&self.path)
                {
                    for (item, slot) in items.iter().zip(1..) {
                        self.fill_under(&format!("{slot}"), item, &[]);
                    }
                } else if self.lists.is_empty() && items.len() > 1 {
                    self.list_passed_over.get_or_insert_with(|| self.path.clone());
                }
            }
            _ => {
                let path = std::mem::take(&mut self.path);
                self.set(&path, value);
                self.path = path;
            }
        }
        self.path.truncate(outer);
    }

    fn set(&mut self, name: &str, value: &Value) {
        let column = match self.columns.get(name) {
            Some(&column) => column,
            // Objects keyed by data, such as an item's name, could name columns without end.
            None if self.header.len() >= MAX_COLUMNS => return,
            None if self.header.len() >= MAX_COLUMNS / 5 && !vocabulary::is_known(name) => return,
            None => {
                self.columns.insert(name.to_owned(), self.header.len());
                self.header.push(name.to_owned());
                self.cells.push(String::new());
                self.header.len() - 1
            }
        };
        let cell = &mut self.cells[column];
        cell.clear();
        match value {
            Value::Null => {}
            Value::String(text) => cell.push_str(text),
            other => _ = write!(cell, "{other}"),
        }
        self.filled.push(column);
    }

    fn clear_from(&mut self, first: usize) {
        for column in self.filled.drain(first..) {
            self.cells[column].clear();
        }
    }

    fn emit(&mut self, number: u64, visit: Visit<'_>) -> Flow {
        self.row.clear();
        self.row.extend(&self.cells);
        visit(Row { number, cells: &self.row })
    }
}
