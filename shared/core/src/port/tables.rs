//! Records that are kept until they are removed, such as titles.

use async_trait::async_trait;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{ByteStream, PortError, PortResult};
use crate::id::{BlobRef, ContentHash};
use crate::message::encode;

/// Rows by table and key. A table's name holds letters, digits and hyphens, and a key any text.
#[async_trait]
pub trait Tables: Send + Sync {
    /// `None` when there is no such row.
    async fn row(&self, table: &str, key: &str) -> PortResult<Option<Vec<u8>>>;
    /// Stores `value`, or with none removes the row, only if the row still holds `expected`.
    async fn swap_row(
        &self,
        table: &str,
        key: &str,
        expected: Option<&[u8]>,
        value: Option<&[u8]>,
    ) -> PortResult<bool>;
    /// Every key with its row, in no order.
    async fn rows(&self, table: &str) -> PortResult<Vec<(String, Vec<u8>)>>;
    /// Removes every row.
    async fn drop_table(&self, table: &str) -> PortResult<()>;
}

fn parse<T: DeserializeOwned>(table: &str, key: &str, stored: &[u8]) -> PortResult<T> {
    serde_json::from_slice(stored)
        .map_err(|error| PortError::new("stored state", format!("{table}, {key:?}: {error}")))
}

impl dyn Tables + '_ {
    /// A row that holds JSON.
    pub async fn read<T: DeserializeOwned>(&self, table: &str, key: &str) -> PortResult<Option<T>> {
        self.row(table, key).await?.map(|stored| parse(table, key, &stored)).transpose()
    }

    /// Every row that can be read, in order of key. A damaged row is logged, and stops no other.
    pub async fn read_all<T: DeserializeOwned>(&self, table: &str) -> PortResult<Vec<(String, T)>> {
        let mut stored = self.rows(table).await?;
        stored.sort_unstable();
        let mut rows = Vec::new();
        for (key, row) in stored {
            match parse(table, &key, &row) {
                Ok(row) => rows.push((key, row)),
                Err(error) => tracing::warn!(%error, "left out a damaged row"),
            }
        }
        Ok(rows)
    }

    /// Changes a row atomically. `None` is no row. `change` is called again if another writer gets in first.
    pub async fn update<T: Serialize + DeserializeOwned, R>(
        &self,
        table: &str,
        key: &str,
        mut change: impl FnMut(&mut Option<T>) -> R,
    ) -> PortResult<R> {
        loop {
            let stored = self.row(table, key).await?;
            let mut row = stored.as_deref().map(|stored| parse(table, key, stored)).transpose()?;
            let result = change(&mut row);
            let changed = row.map(|row| encode(&row));
            if changed == stored
                || self.swap_row(table, key, stored.as_deref(), changed.as_deref()).await?
            {
                return Ok(result);
            }
        }
    }

    /// Stores a row, or with no value removes it, whatever it holds.
    pub async fn set(&self, table: &str, key: &str, value: Option<&[u8]>) -> PortResult<()> {
        loop {
            let stored = self.row(table, key).await?;
            if stored.as_deref() == value
                || self.swap_row(table, key, stored.as_deref(), value).await?
            {
                return Ok(());
            }
        }
    }
}

/// Files that never expire, such as a title's. Each belongs to one owner.
#[async_trait]
pub trait KeptFiles: Send + Sync {
    /// The caller has checked that `content` is what `blob` names.
    async fn keep(
        &self,
        owner: &ContentHash,
        blob: &BlobRef,
        content: ByteStream,
    ) -> PortResult<()>;
    /// `None` when it is not held.
    async fn open(&self, owner: &ContentHash, hash: &ContentHash)
    -> PortResult<Option<ByteStream>>;
    /// Removes one file, if it is held.
    async fn remove(&self, owner: &ContentHash, hash: &ContentHash) -> PortResult<()>;
    /// Removes all of an owner's files.
    async fn clear(&self, owner: &ContentHash) -> PortResult<()>;
}
