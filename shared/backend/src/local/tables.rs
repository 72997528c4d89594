//! Tables, as one folder a table and one file a row. Several processes can share them.
//!
//! A key may be any text, so a file is named by the key's hash. It holds the key as a line of JSON, and then the row.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use async_trait::async_trait;
use questline_core::id::ContentHash;
use questline_core::message::encode;
use questline_core::port::{PortError, PortResult, Tables};

use crate::missing::if_reachable;

pub(super) struct FileTables(pub(super) PathBuf);

fn failed(path: &Path, error: impl std::fmt::Display) -> PortError {
    PortError::new("data folder", format!("{}: {error}", path.display()))
}

/// The key and the row in a file, if there is such a file.
fn read(path: &Path) -> io::Result<Option<(String, Vec<u8>)>> {
    let Some(mut content) = if_reachable(std::fs::read(path))? else { return Ok(None) };
    let end_of_key = content.iter().position(|&byte| byte == b'\n');
    let row = content.split_off(end_of_key.map_or(0, |end| end + 1));
    let key = serde_json::from_slice(&content)
        .map_err(|_| io::Error::new(ErrorKind::InvalidData, "it is damaged"))?;
    Ok(Some((key, row)))
}

fn write(path: &Path, key: &str, row: &[u8]) -> io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    draft.write_all(&[&encode(&key), &b"\n"[..], row].concat())?;
    draft.as_file().sync_data()?;
    Ok(draft.persist(path).map(drop)?)
}

fn read_folder(folder: &Path) -> io::Result<Vec<(String, Vec<u8>)>> {
    let mut rows = Vec::new();
    for entry in if_reachable(std::fs::read_dir(folder))?.into_iter().flatten() {
        let entry = entry?;
        if entry.file_name().to_string_lossy().parse::<ContentHash>().is_err() {
            continue;
        }
        match read(&entry.path()) {
            Ok(row) => rows.extend(row),
            Err(error) => tracing::warn!(path = ?entry.path(), %error, "left out a row"),
        }
    }
    Ok(rows)
}

impl FileTables {
    fn path(&self, table: &str, key: &str) -> PathBuf {
        self.0.join(table).join(ContentHash::of(key.as_bytes()).as_str())
    }
}

#[async_trait]
impl Tables for FileTables {
    async fn row(&self, table: &str, key: &str) -> PortResult<Option<Vec<u8>>> {
        let path = self.path(table, key);
        match read(&path) {
            // Its reader will find it damaged, and it can still be replaced or removed.
            Err(error) if error.kind() == ErrorKind::InvalidData => Ok(Some(Vec::new())),
            found => Ok(found.map_err(|error| failed(&path, error))?.map(|(_, row)| row)),
        }
    }

    async fn swap_row(
        &self,
        table: &str,
        key: &str,
        expected: Option<&[u8]>,
        value: Option<&[u8]>,
    ) -> PortResult<bool> {
        let folder = self.0.join(table);
        let path = self.path(table, key);
        let lock =
            std::fs::create_dir_all(&folder).and_then(|()| File::create(folder.join(".lock")));
        let lock = lock.map_err(|error| failed(&folder, error))?;
        lock.lock().map_err(|error| failed(&folder, error))?;
        // Reading a row never yields, so no other task of this thread can wait for the lock meanwhile.
        if self.row(table, key).await?.as_deref() != expected {
            return Ok(false);
        }
        let changed = match value {
            Some(row) => write(&path, key, row),
            None => if_reachable(std::fs::remove_file(&path)).map(drop),
        };
        changed.map(|()| true).map_err(|error| failed(&path, error))
    }

    async fn rows(&self, table: &str) -> PortResult<Vec<(String, Vec<u8>)>> {
        let folder = self.0.join(table);
        let read = move || read_folder(&folder).map_err(|error| failed(&folder, error));
        tokio::task::spawn_blocking(read).await.map_err(|error| failed(&self.0, error))?
    }

    async fn drop_table(&self, table: &str) -> PortResult<()> {
        let folder = self.0.join(table);
        let removed = if_reachable(tokio::fs::remove_dir_all(&folder).await);
        removed.map(drop).map_err(|error| failed(&folder, error))
    }
}
