//! The key-value store, as one file a key. Several processes can share it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use async_trait::async_trait;
use questline_core::port::{KeyValueStore, PortError, PortResult};

use super::atomic::replace;
use crate::missing::if_reachable;

/// Marks a value that expires. Its time of change says when.
const EXPIRING: &str = "expiring";

pub(super) struct FileKeyValues(pub(super) PathBuf);

fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    if_reachable(std::fs::read(path))
}

impl FileKeyValues {
    fn failed(&self, error: io::Error) -> PortError {
        PortError::of_disk(
            "data folder",
            &error,
            format!("{}: {error}; QUESTLINE_DATA_DIR sets another", self.0.display()),
        )
    }

    fn locked<T>(&self, write: impl FnOnce() -> io::Result<T>) -> PortResult<T> {
        let attempt = || {
            std::fs::create_dir_all(&self.0)?;
            let lock = File::create(self.0.join(".lock"))?;
            lock.lock()?;
            write()
        };
        attempt().map_err(|error| self.failed(error))
    }

    fn remove_expired(&self) -> io::Result<()> {
        for entry in std::fs::read_dir(&self.0)? {
            let entry = entry?;
            let path = entry.path();
            let changed = entry.metadata()?.modified()?;
            if path.extension().is_some_and(|ending| ending == EXPIRING)
                && changed < SystemTime::now()
            {
                std::fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}

#[async_trait]
impl KeyValueStore for FileKeyValues {
    async fn get(&self, key: &str) -> PortResult<Option<Vec<u8>>> {
        let path = self.0.join(key);
        let found = match read(&path) {
            Ok(None) => read(&path.with_extension(EXPIRING)),
            other => other,
        };
        found.map_err(|error| self.failed(error))
    }

    async fn put(&self, key: &str, value: &[u8], lifetime: Option<Duration>) -> PortResult<()> {
        let path = self.0.join(key);
        self.locked(|| {
            let Some(lifetime) = lifetime else { return replace(&path, value).map(drop) };
            replace(&path.with_extension(EXPIRING), value)?
                .set_modified(SystemTime::now() + lifetime)?;
            if path.exists() {
                std::fs::remove_file(&path)?;
            }
            self.remove_expired()
        })
    }

    async fn swap(&self, key: &str, expected: Option<&[u8]>, value: &[u8]) -> PortResult<bool> {
        let path = self.0.join(key);
        self.locked(|| {
            if read(&path)?.as_deref() == expected {
                replace(&path, value).map(|_| true)
            } else {
                Ok(false)
            }
        })
    }
}
