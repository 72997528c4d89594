//! The index of runs, in SQLite. It holds nothing that the runs themselves do not.

use std::path::Path;

use questline_core::Timestamp;
use questline_core::id::{ContentHash, RunId};
use questline_core::port::{Found, Order, RunFilter, Search, blobs_of};
use rusqlite::types::Value;
use rusqlite::{Connection, OptionalExtension, Params, Result, params, params_from_iter};

use super::entry::Entry;

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS runs (
        id TEXT NOT NULL UNIQUE, created_at INTEGER NOT NULL, retired_at INTEGER, is_dead INTEGER NOT NULL,
        standing INTEGER, is_inspection INTEGER, pack TEXT, batch TEXT, title TEXT, sort_title TEXT, words TEXT
    );
    CREATE INDEX IF NOT EXISTS by_creation ON runs (created_at, id);
    CREATE INDEX IF NOT EXISTS by_retirement ON runs (retired_at);
    CREATE TABLE IF NOT EXISTS uses (blob TEXT, id TEXT, PRIMARY KEY (blob, id)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS uses_by_run ON uses (id);
    CREATE TABLE IF NOT EXISTS folder (one INTEGER PRIMARY KEY, changed_at TEXT);
";

pub(super) struct Index(Connection);

fn number(value: impl TryInto<i64>) -> i64 {
    value.try_into().unwrap_or(i64::MAX)
}

impl Index {
    /// With no path it is held in memory.
    pub(super) fn open(path: Option<&Path>) -> Result<Self> {
        let connection = path.map_or_else(Connection::open_in_memory, Connection::open)?;
        // One process uses it, so it needs no shared memory, which a network disk may lack.
        connection.execute_batch(
            "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
             PRAGMA secure_delete = ON;",
        )?;
        connection.execute_batch(SCHEMA)?;
        Ok(Self(connection))
    }

    fn execute(&self, sql: &str, values: impl Params) -> Result<()> {
        self.0.execute(sql, values).map(drop)
    }

    fn ids(&self, sql: &str, values: impl Params) -> Result<Vec<RunId>> {
        let mut statement = self.0.prepare(sql)?;
        let ids = statement.query_map(values, |row| row.get::<_, String>(0))?;
        ids.filter_map(|id| id.map(|id| id.parse().ok()).transpose()).collect()
    }

    /// Makes all of the changes, or none.
    pub(super) fn together(&self, changes: impl FnOnce() -> Result<()>) -> Result<()> {
        let transaction = self.0.unchecked_transaction()?;
        changes()?;
        transaction.commit()
    }

    pub(super) fn put(&self, id: &RunId, run: &Entry) -> Result<()> {
        let card = run.card.as_ref();
        self.execute(
            "INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                id.as_str(),
                number(run.created_at),
                run.retired_at.map(number),
                run.is_dead,
                card.map(|card| card.standing as u8),
                card.map(|card| card.is_inspection),
                card.map(|card| &card.pack),
                card.and_then(|card| card.batch.as_ref()),
                card.and_then(|card| card.title.as_ref()),
                card.map(|card| &card.sort_title),
                card.map(|card| &card.words),
            ],
        )?;
        run.outputs.values().try_for_each(|output| self.note_blobs(id, &output.0))
    }

    pub(super) fn note_blobs(&self, id: &RunId, output: &[u8]) -> Result<()> {
        blobs_of(output).iter().try_for_each(|blob| {
            self.execute("INSERT OR IGNORE INTO uses VALUES (?, ?)", [blob.as_str(), id.as_str()])
        })
    }

    pub(super) fn remove(&self, id: &RunId) -> Result<()> {
        self.execute("DELETE FROM uses WHERE id = ?", [id.as_str()])?;
        self.execute("DELETE FROM runs WHERE id = ?", [id.as_str()])
    }

    /// The write-ahead log still holds what was deleted, such as a question that names a player.
    pub(super) fn empty_log(&self) -> Result<()> {
        self.0.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))
    }

    pub(super) fn is_shared(&self, id: &RunId, blob: &ContentHash) -> Result<bool> {
        let others = "SELECT id FROM uses WHERE blob = ? AND id != ? LIMIT 1";
        Ok(!self.ids(others, [blob.as_str(), id.as_str()])?.is_empty())
    }

    /// When the folder of runs had last changed, as far as this index knows.
    pub(super) fn folder_changed_at(&self) -> Result<Option<String>> {
        self.0.query_row("SELECT changed_at FROM folder", [], |row| row.get(0)).optional()
    }

    pub(super) fn note_folder(&self, changed_at: &str) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO folder VALUES (1, ?)", [changed_at])
    }

    pub(super) fn all(&self) -> Result<Vec<RunId>> {
        self.ids("SELECT id FROM runs", [])
    }

    pub(super) fn not_retired(&self) -> Result<Vec<RunId>> {
        self.ids("SELECT id FROM runs WHERE retired_at IS NULL", [])
    }

    pub(super) fn retired_by(&self, time: Timestamp) -> Result<Vec<RunId>> {
        self.ids("SELECT id FROM runs WHERE retired_at <= ?", [number(time)])
    }

    pub(super) fn list(&self, filter: RunFilter) -> Result<Vec<RunId>> {
        self.ids(
            "SELECT id FROM runs WHERE created_at < ? AND is_dead >= ?
             ORDER BY created_at DESC, id DESC LIMIT ?",
            [filter.before.map_or(i64::MAX, number), filter.dead_only.into(), number(filter.limit)],
        )
    }

    pub(super) fn search(&self, search: &Search) -> Result<Found> {
        let (mut condition, values) = condition_of(search);
        let mut found = Found::default();
        let sums =
            (0..found.by_standing.len()).map(|standing| format!("total(standing = {standing})"));
        let sums = sums.collect::<Vec<_>>().join(", ");
        let counts = format!("SELECT {sums}, total(is_dead) FROM runs WHERE {condition}");
        self.0.query_row(&counts, params_from_iter(&values), |row| {
            for (column, count) in found.by_standing.iter_mut().chain([&mut found.dead]).enumerate()
            {
                *count = row.get::<_, f64>(column)? as u64;
            }
            Ok(())
        })?;
        if let Some(standing) = search.standing {
            condition += &format!(" AND standing = {}", standing as u8);
        }
        if search.dead_only {
            condition += " AND is_dead";
        }
        let order = match search.order {
            Order::Newest => "created_at DESC, id DESC",
            Order::Oldest => "created_at, id",
            Order::Title => "sort_title = '', sort_title, created_at DESC, id DESC",
            Order::Standing => "standing, created_at DESC, id DESC",
        };
        let (limit, offset) = (number(search.limit), number(search.offset));
        let page = format!(
            "SELECT id FROM runs WHERE {condition} ORDER BY {order} LIMIT {limit} OFFSET {offset}"
        );
        Ok(Found { ids: self.ids(&page, params_from_iter(&values))?, ..found })
    }
}

/// All but the search's state, as SQL and its values.
fn condition_of(search: &Search) -> (String, Vec<Value>) {
    let mut condition = "standing IS NOT NULL".to_owned();
    if !search.with_inspections {
        condition += " AND NOT is_inspection";
    }
    let titles = search.titles.as_ref().map(|titles| serde_json::json!(titles).to_string());
    let tests = [
        ("pack = ?", search.pack.as_ref()),
        ("batch = ?", search.batch.as_ref()),
        ("title IN (SELECT value FROM json_each(?))", titles.as_ref()),
    ];
    let words = search.words.iter().map(|word| ("instr(words, ?)", Some(word)));
    let mut values = Vec::new();
    for (test, value) in tests.into_iter().chain(words) {
        if let Some(value) = value {
            condition += &format!(" AND {test}");
            values.push(Value::Text(value.clone()));
        }
    }
    (condition, values)
}
