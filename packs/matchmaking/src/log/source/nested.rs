//! Turns a nested record into rows: one for each player or team that it lists, or else one in all.
//!
//! A column is named by its path, such as `teams.players.id`.

use std::fmt::Write;
use std::ops::ControlFlow;

use csv::StringRecord;
use foldhash::HashMap;
use questline_input::table::{Fault, MAX_COLUMNS, Row, Visit};
use serde_json::{Map, Value};

use crate::log::columns::keys::is_one_of;
use crate::log::columns::vocabulary;

/// Columns of our own, for records that have no id and teams that have no name.
pub(crate) const RECORD_NUMBER: &str = "(record number)";
pub(crate) const TEAM_NUMBER: &str = "(team number)";

/// Lists of records under these keys are streamed, so they may be of any size.
const RECORD_LISTS: [&str; 8] =
    ["matches", "games", "tickets", "records", "rows", "items", "battles", "data"];
const TEAM_LISTS: &[&str] = &["teams", "sides", "factions", "squads", "rosters"];
const PLAYER_LISTS: &[&str] = &[
    "players",
    "participants",
    "members",
    "roster",
    "lineup",
    "users",
    "competitors",
    "entrants",
    "standings",
    "results",
    "playerids",
    "allplayers",
];
/// Lists that run beside a list of teams or players, and the column that each item becomes.
const PARALLEL_LISTS: [(&str, &str); 5] = [
    ("ranks", "rank"),
    ("placements", "rank"),
    ("places", "rank"),
    ("scores", "score"),
    ("ratings", "rating"),
];
const TEAM_KEYS: &[&str] = &["team", "teamid", "side", "id", "name"];

type Object = Map<String, Value>;

/// Whether the list under `key` holds the records. Once an object has named a match, `games` is only a detail of it.
pub(crate) fn lists_records(fields_so_far: &Object, key: &str) -> bool {
    RECORD_LISTS.contains(&key) && !is_match(fields_so_far)
}

/// Whether an object names a match, its teams or its result.
fn is_match(object: &Object) -> bool {
    object.iter().any(|(key, value)| {
        is_one_of(
            key,
            &[
                "matchid", "gameid", "playedat", "winner", "winners", "teama", "team1", "hometeam",
                "white",
            ],
        ) || (value.is_array()
            && key != "results"
            && (is_one_of(key, TEAM_LISTS) || is_one_of(key, PLAYER_LISTS)))
    })
}

/// The matches in an object that only wraps them: `{"data": {"results": [..]}}`, or one key a match.
fn wrapped_matches(object: &Object) -> Option<Vec<&Object>> {
    if is_match(object) {
        return None;
    }
    let holds_match = |value: &Value| value.as_object().is_some_and(is_match);
    if object.values().all(holds_match) && is_keyed_by_match(object) {
        return Some(object.values().filter_map(Value::as_object).collect());
    }
    object.values().find_map(|value| match value {
        Value::Array(items) if items.first().is_some_and(holds_match) => {
            Some(items.iter().filter_map(Value::as_object).collect())
        }
        Value::Object(inner) => wrapped_matches(inner),
        _ => None,
    })
}

/// Whether an object's values are like one another, and not the sides or the sections of one match.
fn is_keyed_by_match(object: &Object) -> bool {
    let mut values = object.values().filter_map(Value::as_object);
    let Some(first) = values.next() else { return false };
    let Some(second) = values.next() else { return false };
    let shared = first.keys().filter(|&key| second.contains_key(key)).count();
    let is_side = |key: &String| key.parse::<u64>().is_err() && vocabulary::names_a_side(key);
    2 * shared > first.len().min(second.len()) && !object.keys().all(is_side)
}

/// The rows of a table as pandas writes it by default: `{"winner": {"0": "ann", "1": "bob"}, ..}`.
fn transposed(object: &Object) -> Option<Vec<Object>> {
    let index = object.values().next()?.as_object()?;
    let is_column =
        |value: &Value| value.as_object().is_some_and(|cells| cells.keys().eq(index.keys()));
    let is_numbered = !index.is_empty() && index.keys().all(|key| key.parse::<u64>().is_ok());
    let row = |key: &String| {
        object.iter().map(|(name, cells)| (name.clone(), cells[key].clone())).collect()
    };
    (object.len() > 1 && is_numbered && object.values().all(is_column))
        .then(|| index.keys().map(row).collect())
}

/// The list whose items become rows.
struct List<'a> {
    owner: &'a Object,
    path: String,
    items: &'a [Value],
    of_teams: bool,
}

impl<'a> List<'a> {
    fn best_in(object: &'a Object) -> Option<Self> {
        let mut lists = Vec::new();
        Self::collect(object, "", &mut lists);
        lists.into_iter().min_by_key(|list| match (list.of_teams, &list.items[0]) {
            (true, Value::Array(_)) => 0,
            (true, Value::Object(team)) if team.keys().any(|key| is_one_of(key, PLAYER_LISTS)) => 0,
            (false, Value::Object(_)) => 1,
            (false, _) => 2,
            (true, _) => 3,
        })
    }

    fn collect(owner: &'a Object, prefix: &str, lists: &mut Vec<Self>) {
        for (key, value) in owner {
            match value {
                Value::Array(items) if !items.is_empty() => {
                    let of_teams = is_one_of(key, TEAM_LISTS);
                    if of_teams || is_one_of(key, PLAYER_LISTS) {
                        lists.push(Self { owner, path: format!("{prefix}{key}"), items, of_teams });
                    }
                }
                // The players under `home` or `red` stay on their match's row.
                Value::Object(inner) if !vocabulary::names_a_side(key) => {
                    Self::collect(inner, &format!("{prefix}{key}."), lists);
                }
                _ => {}
            }
        }
    }

    /// The item of a `teams` list, beside this list of players, that a player belongs to.
    fn team_of(&self, player: &Value) -> Option<&'a Value> {
        let label = |object: &'_ Value, keys| {
            object
                .as_object()?
                .iter()
                .find(|(key, _)| is_one_of(key, keys))
                .map(|(_, label)| label.clone())
        };
        let teams = self.owner.get("teams")?.as_array().filter(|_| !self.of_teams)?;
        let wanted = label(player, &TEAM_KEYS[..3])?;
        teams.iter().find(|team| label(team, TEAM_KEYS).as_ref() == Some(&wanted))
    }
}

#[derive(Default)]
pub(crate) struct Flattener {
    header: Vec<String>,
    columns: HashMap<String, usize>,
    cells: Vec<String>,
    /// The cells that are set, innermost last.
    filled: Vec<usize>,
    path: String,
    row: StringRecord,
    records: u64,
}

impl Flattener {
    pub(crate) fn header(&self) -> &[String] {
        &self.header
    }

    pub(crate) fn rows(
        &mut self,
        number: u64,
        record: &Object,
        visit: Visit<'_>,
    ) -> Result<ControlFlow<()>, Fault> {
        let table = transposed(record);
        let records = match &table {
            Some(rows) => rows.iter().collect(),
            None => wrapped_matches(record).unwrap_or_else(|| vec![record]),
        };
        for (record, number) in records.into_iter().zip(number..) {
            self.records += 1;
            self.clear_from(0);
            self.path.clear();
            if self.expand(record, number, visit)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn expand(
        &mut self,
        object: &Object,
        number: u64,
        visit: Visit<'_>,
    ) -> Result<ControlFlow<()>, Fault> {
        let list = List::best_in(object);
        self.fill_object(object, list.as_ref().map(|list| list.items));
        let Some(list) = list else { return self.emit(number, visit) };
        if self.path.is_empty() {
            self.set(RECORD_NUMBER, &self.records.into());
        }
        let outer_path = self.path.len();
        let outer_cells = self.filled.len();
        for (index, item) in list.items.iter().enumerate() {
            if list.of_teams {
                self.set(TEAM_NUMBER, &index.into());
            }
            for (key, column) in PARALLEL_LISTS {
                if let Some(Value::Array(values)) = list.owner.get(key) {
                    self.set(column, values.get(index).unwrap_or(&Value::Null));
                }
            }
            if let Some(team) = list.team_of(item) {
                self.fill_under("teams", team, None);
            }
            self.descend(&list.path);
            let flow = match item {
                Value::Object(inner) if list.of_teams => self.expand(inner, number, visit)?,
                _ => {
                    self.fill_under(if item.is_array() { "players" } else { "" }, item, None);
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

    fn descend(&mut self, key: &str) {
        if !self.path.is_empty() && !key.is_empty() {
            self.path.push('.');
        }
        self.path.push_str(key);
    }

    fn fill_object(&mut self, object: &Object, expanded: Option<&[Value]>) {
        for (key, value) in object {
            self.fill_under(key, value, expanded);
        }
    }

    fn fill_under(&mut self, key: &str, value: &Value, expanded: Option<&[Value]>) {
        let outer = self.path.len();
        self.descend(key);
        match value {
            Value::Object(inner) => self.fill_object(inner, expanded),
            Value::Array(items)
                if items.is_empty()
                    || expanded.is_some_and(|list| std::ptr::eq(list, &items[..])) => {}
            Value::Array(items) if items.iter().any(Value::is_object) => {
                // The players of one side become slots: `winners.1.id`. Other lists of objects are detail.
                if self.path.rsplit('.').take(2).any(vocabulary::names_a_side)
                    && vocabulary::is_known(&self.path)
                {
                    for (item, slot) in items.iter().zip(1..) {
                        self.fill_under(&format!("{slot}"), item, None);
                    }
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

    fn emit(&mut self, number: u64, visit: Visit<'_>) -> Result<ControlFlow<()>, Fault> {
        self.row.clear();
        self.row.extend(&self.cells);
        visit(Row { number, cells: &self.row })
    }
}
