//! Where a record keeps its matches, and where a match keeps its teams or players.

use serde_json::{Map, Value};

use crate::log::columns::keys::{ShortKey, is_one_of, key};
use crate::log::columns::vocabulary::{self, names_a_side};

pub(crate) type Object = Map<String, Value>;

/// Lists of records under these keys are streamed, so they may be of any size.
const RECORD_LISTS: [&str; 8] =
    ["matches", "games", "tickets", "records", "rows", "items", "battles", "data"];
const TEAM_LISTS: &[&str] = &["teams", "sides", "factions", "squads", "rosters"];
#[rustfmt::skip]
const PLAYER_LISTS: &[&str] = &[
    "players", "participants", "members", "roster", "lineup", "users", "competitors", "entrants", "standings", "results",
    "playerids", "allplayers",
];
const MATCH_KEYS: &[&str] =
    &["matchid", "gameid", "playedat", "winner", "winners", "teama", "team1", "hometeam", "white"];
const TEAM_KEYS: &[&str] = &["team", "teamid", "side", "id", "name"];

/// Whether the list under `key` holds the records. Once an object has named a match, `games` is only a detail of it.
pub(crate) fn lists_records(fields_so_far: &Object, key: &str) -> bool {
    RECORD_LISTS.contains(&key)
        && !names_a_match(fields_so_far)
        && !fields_so_far.get("columns").is_some_and(Value::is_array)
}

/// Whether an object names a match, its teams or its result.
fn names_a_match(object: &Object) -> bool {
    let lists_sides =
        |key: &str| key != "results" && (names_teams(key) || is_one_of(key, PLAYER_LISTS));
    object
        .iter()
        .any(|(key, value)| is_one_of(key, MATCH_KEYS) || (value.is_array() && lists_sides(key)))
}

/// As in `teams` or `allyTeams`.
fn names_teams(name: &str) -> bool {
    let ends_so = |key: ShortKey| key.as_bytes().ends_with(b"teams");
    is_one_of(name, TEAM_LISTS) || ShortKey::of(name).is_some_and(ends_so)
}

/// Whether an object, or one just inside it, has keys such as `home` and `away`.
fn has_two_sides(object: &Object) -> bool {
    let has_them = |object: &Object| {
        object.keys().filter(|key| key.len() > 1 && names_a_side(key)).count() >= 2
    };
    let holds_players =
        |(key, _): &(&String, &Value)| names_teams(key) || is_one_of(key, PLAYER_LISTS);
    has_them(object)
        || object
            .iter()
            .filter(holds_players)
            .filter_map(|(_, inner)| inner.as_object())
            .any(has_them)
}

/// Whether a value is a match, by its keys or by its structure, or only wraps one.
fn holds_match(value: &Value) -> bool {
    let Some(object) = value.as_object() else { return false };
    // A team lists players too, but has a result of its own.
    if is_team(value)
        && has_field(object, &[&vocabulary::WON, &vocabulary::RANK, &vocabulary::SCORE])
    {
        return false;
    }
    names_a_match(object)
        || has_two_sides(object)
        || (object.len() <= 2 && object.values().any(holds_match))
        || List::best_in(object).is_some_and(|list| list.items.len() > 1)
}

/// Whether a value lists players and names no match or winner.
fn is_team(value: &Value) -> bool {
    let names_match =
        |(key, value): (&String, &Value)| !value.is_boolean() && is_one_of(key, MATCH_KEYS);
    lists_players(value) && !value.as_object().is_some_and(|object| object.iter().any(names_match))
}

fn has_field(object: &Object, fields: &[&vocabulary::Field]) -> bool {
    object.keys().any(|name| {
        let keys = [key(name)];
        fields.iter().any(|field| field.fit(&keys).is_some())
    })
}

/// The matches in an object that only wraps them: `{"data": {"results": [..]}}`, or one key a match.
pub(crate) fn wrapped_matches(object: &Object) -> Option<Vec<&Object>> {
    if names_a_match(object) {
        return None;
    }
    let matches = if is_keyed_by_match(object) && object.values().all(holds_match) {
        object.values().filter_map(Value::as_object).collect()
    } else {
        object.values().find_map(|value| match value {
            Value::Array(items) if items.first().is_some_and(holds_match) => {
                Some(items.iter().filter_map(Value::as_object).collect())
            }
            Value::Object(inner) => wrapped_matches(inner),
            _ => None,
        })?
    };
    // A match's own sets or periods have two sides too.
    let is_numbered = object.keys().all(|key| key.parse::<u64>().is_ok());
    (is_numbered || !has_two_sides(object)).then_some(matches)
}

/// Whether an object's values are like one another, and not the sides or the sections of one match.
fn is_keyed_by_match(object: &Object) -> bool {
    let mut values = object.values().map(Value::as_object);
    let Some(Some(first)) = values.next() else { return false };
    let Some(Some(second)) = values.next() else { return false };
    let shared = first.keys().filter(|&key| second.contains_key(key)).count();
    let is_side = |key: &String| key.parse::<u64>().is_err() && names_a_side(key);
    2 * shared > first.len().min(second.len()) && !object.keys().all(is_side)
}

/// The rows of a table that is a list of lists, under its `columns` or with its header first.
pub(crate) fn listed_table(object: &Object) -> Option<Vec<Object>> {
    let lists = ["data", "rows", "values"].iter().find_map(|key| object.get(*key)?.as_array())?;
    let mut lists = lists.iter();
    let names = header(object.get("columns").or_else(|| lists.next())?)?;
    lists.map(|cells| Some(named_row(&names, cells.as_array()?))).collect()
}

/// What a database's export means by an object: `{"$oid": "a1"}`, `{"S": "ann"}`, or `{"ann": true}` under `players`.
pub(crate) fn plain_value(name: &str, object: &Object) -> Option<Value> {
    let (key, value) = object.iter().next()?;
    if object.len() == 1 && (key.starts_with('$') || matches!(key.as_str(), "S" | "N" | "BOOL")) {
        return Some(value.clone());
    }
    let is_set = object.values().all(|value| *value == true) && is_one_of(name, PLAYER_LISTS);
    is_set.then(|| object.keys().map(String::as_str).collect())
}

/// The names in a list, if it is a header.
pub(crate) fn header(list: &Value) -> Option<Vec<String>> {
    let name = |name: &Value| name.as_str().map(str::to_owned);
    let names: Vec<_> = list.as_array()?.iter().map(name).collect::<Option<_>>()?;
    (names.iter().filter(|name| vocabulary::is_known(name)).count() >= 2).then_some(names)
}

/// A row's cells under their names.
pub(crate) fn named_row(names: &[String], cells: &[Value]) -> Object {
    names.iter().cloned().zip(cells.iter().cloned()).collect()
}

/// The rows of a table as pandas writes it by default: `{"winner": {"0": "ann", "1": "bob"}, ..}`.
pub(crate) fn transposed(object: &Object) -> Option<Vec<Object>> {
    let index = object.values().next()?.as_object()?;
    let is_column =
        |value: &Value| value.as_object().is_some_and(|cells| cells.keys().eq(index.keys()));
    let is_numbered = !index.is_empty() && index.keys().all(|key| key.parse::<u64>().is_ok());
    if object.len() < 2 || !is_numbered || !object.values().all(is_column) {
        return None;
    }
    let row = |key: &String| {
        object.iter().map(|(name, cells)| (name.clone(), cells[key].clone())).collect()
    };
    Some(index.keys().map(row).collect())
}

/// The teams or players of a match, which become its rows.
pub(crate) struct List<'a> {
    pub(crate) owner: &'a Object,
    pub(crate) path: String,
    /// Each with its key, where they are an object's values.
    pub(crate) items: Vec<(Option<&'a str>, &'a Value)>,
    /// The values that the items are in or are, and that so are not the match's own.
    pub(crate) taken: Vec<&'a Value>,
    pub(crate) of_teams: bool,
    /// Whether only its structure, and not its name, says what it is.
    is_guess: bool,
}

impl<'a> List<'a> {
    pub(crate) fn best_in(object: &'a Object) -> Option<Self> {
        let mut lists = Vec::new();
        Self::collect(object, "", false, &mut lists);
        if lists.is_empty() {
            Self::collect(object, "", true, &mut lists);
            // Sides that have keys of their own, such as `home` and `away`, stay on their match's row.
            if !lists.is_empty() && has_two_sides(object) {
                return None;
            }
        }
        lists.into_iter().min_by_key(|list| match (list.of_teams, list.items[0].1) {
            (true, Value::Array(_)) => 0,
            (true, team) if lists_players(team) => 0,
            (false, Value::Object(_)) => 1,
            (false, _) => 2,
            (true, _) => 3,
        })
    }

    fn collect(owner: &'a Object, prefix: &str, guesses: bool, lists: &mut Vec<Self>) {
        lists.extend(Self::of_sibling_keys(owner, prefix, guesses));
        for (key, value) in owner {
            if !value.is_array() && !value.is_object() {
                continue;
            }
            let path = format!("{prefix}{key}");
            match (Self::under(owner, key, value, &path), value) {
                (Some(list), _) if !list.is_guess || (guesses && list.is_borne_out()) => {
                    lists.push(list)
                }
                (_, Value::Object(inner)) if !names_a_side(key) => {
                    Self::collect(inner, &format!("{path}."), guesses, lists)
                }
                _ => {}
            }
        }
    }

    /// The items of a list, or the values of an object whose name says that it holds teams or players.
    fn under(owner: &'a Object, name: &str, value: &'a Value, path: &str) -> Option<Self> {
        let names_teams = names_teams(name);
        let is_named = names_teams || is_one_of(name, PLAYER_LISTS);
        let items: Vec<_> = match value {
            Value::Array(items) => items.iter().map(|item| (None, item)).collect(),
            Value::Object(fields)
                if is_named
                    && are_alike(fields)
                    && !fields.keys().any(|key| is_one_of(key, &["allplayers"]))
                    && !fields.keys().all(|key| names_a_side(key)) =>
            {
                fields.iter().map(|(key, item)| (Some(key.as_str()), item)).collect()
            }
            _ => return None,
        };
        let first = items.first()?.1;
        let of_teams = names_teams || first.is_array() || lists_players(first);
        let is_guess = !is_named;
        (is_named || !names_a_side(name)).then(|| Self {
            owner,
            path: path.to_owned(),
            items,
            taken: vec![value],
            of_teams,
            is_guess,
        })
    }

    /// Teams under keys that we do not know: objects that each list players, or two lists of which the winner names one.
    fn of_sibling_keys(owner: &'a Object, prefix: &str, guesses: bool) -> Option<Self> {
        let siblings = |test: &dyn Fn(&Value) -> bool| -> Vec<_> {
            owner
                .iter()
                .filter(|(_, value)| test(value))
                .map(|(key, value)| (Some(key.as_str()), value))
                .collect()
        };
        let mut items = siblings(&lists_players);
        if items.len() < 2 && guesses {
            items = siblings(&|value| value.as_array().is_some_and(|players| !players.is_empty()));
            let is_named =
                |(side, _): &(Option<&str>, _)| owner.values().any(|value| value.as_str() == *side);
            if items.len() != 2 || !items.iter().any(is_named) {
                return None;
            }
        }
        let are_known = items.iter().all(|(key, _)| key.is_some_and(names_a_side));
        if items.len() < 2
            || are_known
            || !items.iter().all(|(_, team)| team.is_array() || is_team(team))
        {
            return None;
        }
        let taken = items.iter().map(|(_, team)| *team).collect();
        Some(Self {
            owner,
            path: format!("{prefix}teams"),
            items,
            taken,
            of_teams: true,
            is_guess: true,
        })
    }

    /// A list with an unknown name is the match's only if its items are somebodies, and something says how they did.
    fn is_borne_out(&self) -> bool {
        use vocabulary::{PLAYER, RANK, SCORE, WINNER, WON};
        let is_somebody = |object: &Object| {
            object.keys().any(|key| is_one_of(key, &["id", "uuid"]))
                || has_field(object, &[&PLAYER])
        };
        let is_entry = |item: &Value| match item {
            Value::Array(players) => players
                .iter()
                .all(|player| player.is_string() || player.is_object() || player.is_u64()),
            Value::Object(fields) => {
                is_somebody(fields) || fields.values().filter_map(Value::as_object).any(is_somebody)
            }
            _ => false,
        };
        let has_result = |item: &Value| {
            item.as_object().is_some_and(|item| has_field(item, &[&WON, &RANK, &SCORE]))
        };
        let owner_has_result = has_field(self.owner, &[&WINNER])
            || self.owner.keys().any(|key| is_one_of(key, &["ranks", "scores"]));
        let items = || self.items.iter().map(|(_, item)| *item);
        self.items.len() >= 2
            && items().all(is_entry)
            && (owner_has_result || items().all(has_result))
    }

    /// The item of a `teams` list, beside this list of players, that a player belongs to.
    pub(crate) fn team_of(&self, player: &Value) -> Option<&'a Value> {
        let label = |object: &'_ Value, keys| {
            let (_, label) = object.as_object()?.iter().find(|(key, _)| is_one_of(key, keys))?;
            Some(label.clone())
        };
        let teams = self.owner.get("teams")?.as_array().filter(|_| !self.of_teams)?;
        let wanted = label(player, &TEAM_KEYS[..3])?;
        teams.iter().find(|team| label(team, TEAM_KEYS).as_ref() == Some(&wanted))
    }
}

fn lists_players(value: &Value) -> bool {
    value.as_object().is_some_and(|team| {
        team.iter().any(|(key, list)| list.is_array() && is_one_of(key, PLAYER_LISTS))
    })
}

/// Whether there are several values, and all are lists or all are objects.
fn are_alike(fields: &Object) -> bool {
    fields.len() >= 2
        && (fields.values().all(Value::is_array) || fields.values().all(Value::is_object))
}
