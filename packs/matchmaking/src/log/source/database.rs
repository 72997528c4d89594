//! Which query reads a database.

use questline_input::table::sqlite::{TableInfo, quoted};

use crate::log::columns::keys::{is_one_of, key};
use crate::log::columns::side_names;
use crate::log::columns::vocabulary::{self, Field};
use crate::log::options::{FileKind, Options};

/// The query that `--map` gives, or else one for the only table that has players and results.
pub(crate) fn query(tables: &[TableInfo], options: &Options) -> Result<String, String> {
    if let Some(query) = &options.query {
        return Ok(query.clone());
    }
    let prefix = options.kind.prefix();
    let advice = format!(
        "pass --map {prefix}table=NAME or --map {prefix}query='SELECT ...'. {}",
        listed(tables)
    );
    if let Some(name) = &options.table {
        let table = tables.iter().find(|table| table.name.eq_ignore_ascii_case(name));
        let table = table.ok_or_else(|| format!("there is no table \"{name}\"; {advice}"))?;
        return Ok(select(table, parent_of(table, tables)));
    }
    let mut logs = Vec::new();
    for table in tables {
        let parent = parent_of(table, tables);
        let mut names: Vec<&String> = table.columns.iter().collect();
        names.extend(parent.iter().flat_map(|parent| &parent.table.columns));
        if has_what_it_takes(&table.columns, &names, options) {
            logs.push((table, parent));
        }
    }
    match logs[..] {
        [(table, parent)] => Ok(select(table, parent)),
        [] => Err(format!("no table is plainly the one to read; {advice}")),
        _ => {
            let names: Vec<_> = logs.iter().map(|(table, _)| table.name.as_str()).collect();
            Err(format!("each of {} could be the table to read; {advice}", names.join(" and ")))
        }
    }
}

/// The table of matches that a table of players' results refers to.
#[derive(Clone, Copy)]
struct Parent<'a> {
    table: &'a TableInfo,
    id: &'a str,
    reference: &'a str,
}

/// A column `match_id` refers to the `id` or `match_id` of a table called `match` or `matches`.
fn parent_of<'a>(child: &'a TableInfo, tables: &'a [TableInfo]) -> Option<Parent<'a>> {
    let reference = child
        .columns
        .iter()
        .find(|name| vocabulary::MATCH_ID.fit(&[key(name)]).is_some() && key(name) != "id")?;
    let reference_key = key(reference);
    let thing = reference_key.strip_suffix("id")?;
    let names = [thing.to_owned(), format!("{thing}s"), format!("{thing}es")];
    let table = tables
        .iter()
        .find(|table| table.name != child.name && names.contains(&key(&table.name)))?;
    let id = table.columns.iter().find(|name| key(name) == reference_key);
    let id = id.or_else(|| table.columns.iter().find(|name| key(name) == "id"))?;
    Some(Parent { table, id, reference })
}

fn select(table: &TableInfo, parent: Option<Parent<'_>>) -> String {
    let name = quoted(&table.name);
    let Some(parent) = parent else { return format!("SELECT * FROM {name}") };
    let is_new = |column: &&String| {
        *column != parent.id && table.columns.iter().all(|own| key(own) != key(column))
    };
    let mut columns = vec!["child.*".to_owned()];
    columns.extend(
        parent
            .table
            .columns
            .iter()
            .filter(is_new)
            .map(|column| format!("parent.{}", quoted(column))),
    );
    format!(
        "SELECT {} FROM {name} child LEFT JOIN {} parent ON child.{} = parent.{}",
        columns.join(", "),
        quoted(&parent.table.name),
        quoted(parent.reference),
        quoted(parent.id),
    )
}

/// `own` are a table's columns, and `joined` are those and its parent's.
fn has_what_it_takes(own: &[String], joined: &[&String], options: &Options) -> bool {
    use vocabulary::{ENQUEUED_AT, MATCH_ID, PLAYER, RANK, RESULT, SCORE, WAIT, WINNER, WON};
    let fits = |field: &Field, name: &String| field.fit(&vocabulary::keys_of(name)).is_some();
    let has = |field: &Field| {
        options.columns.contains_key(field.name) || joined.iter().any(|name| fits(field, name))
    };
    // The column that `--map` gives for who played, or for when they queued, shows which table is meant.
    let telling = ["player", "team_a", "loser", "enqueued_at"]
        .into_iter()
        .find_map(|field| options.columns.get(field));
    if let Some(first) =
        telling.and_then(|names| names.split(',').next()).filter(|name| !name.is_empty())
    {
        return own.iter().any(|name| name.eq_ignore_ascii_case(first.trim()));
    }
    if options.kind == FileKind::Tickets {
        return has(&ENQUEUED_AT)
            && [&WAIT, &vocabulary::TICKET_OUTCOME, &vocabulary::MATCHED_AT].into_iter().any(has);
    }
    // A table of players has an `id`, a `name` and perhaps a `rank`, but no match.
    let names_match =
        own.iter().any(|name| fits(&MATCH_ID, name) && !is_one_of(name, &["id", "uuid"]));
    let names_player = own.iter().any(|name| fits(&PLAYER, name));
    let has_result = [&RANK, &WON, &SCORE, &WINNER, &RESULT].into_iter().any(has);
    let names_side = |side: &side_names::Side| {
        let is_who = |name: &String| {
            side_names::part_of(name, side).is_some_and(|part| part.role == side_names::Role::Who)
        };
        own.iter().any(is_who)
    };
    let has_two_sides = side_names::PAIRINGS.iter().any(|sides| sides[..2].iter().all(names_side));
    (names_match && names_player && has_result) || has_two_sides
}

fn listed(tables: &[TableInfo]) -> String {
    let described = |table: &TableInfo| {
        let columns: Vec<_> = table.columns.iter().take(20).map(String::as_str).collect();
        format!("{}({})", table.name, columns.join(", "))
    };
    let tables: Vec<_> = tables.iter().take(30).map(described).collect();
    format!("The tables are: {}", tables.join("; "))
}
