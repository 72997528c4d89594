//! Blobs and cached steps as files named by their hash.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use async_trait::async_trait;
use bytes::Bytes;
use futures::StreamExt;
use questline_core::id::{BlobRef, ContentHash};
use questline_core::port::{Blobs, ByteStream, PortError, PortResult, StepCache};
use tokio::fs;
use tokio::io::AsyncWriteExt;
use tokio_util::io::{ReaderStream, StreamReader};

use super::atomic::lock;

const READ_BUFFER: usize = 128 * 1024;
const UPLOAD_PREFIX: &str = "upload-";

pub(super) struct Folder {
    root: PathBuf,
    retention: Duration,
    /// Users' own files, which are only ever read.
    links: Mutex<HashMap<ContentHash, PathBuf>>,
}

impl Folder {
    pub(super) fn new(root: PathBuf, retention: Duration) -> Self {
        Self { root, retention, links: Mutex::default() }
    }

    pub(super) fn link(&self, hash: ContentHash, path: PathBuf) {
        lock(&self.links).insert(hash, path);
    }

    fn path(&self, hash: &ContentHash) -> PathBuf {
        lock(&self.links).get(hash).cloned().unwrap_or_else(|| self.root.join(hash.as_str()))
    }

    fn failed(&self, error: io::Error) -> PortError {
        PortError::new(
            "data folder",
            format!("{}: {error}; QUESTLINE_DATA_DIR sets another", self.root.display()),
        )
    }

    fn if_found<T>(&self, result: io::Result<T>) -> PortResult<Option<T>> {
        match result {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(None)
            }
            other => other.map(Some).map_err(|error| self.failed(error)),
        }
    }

    async fn write(&self, hash: &ContentHash, content: ByteStream) -> io::Result<()> {
        fs::create_dir_all(&self.root).await?;
        let (file, path) =
            tempfile::Builder::new().prefix(UPLOAD_PREFIX).tempfile_in(&self.root)?.into_parts();
        let mut file = fs::File::from_std(file);
        tokio::io::copy_buf(&mut StreamReader::new(content), &mut file).await?;
        file.flush().await?;
        Ok(path.persist(self.root.join(hash.as_str()))?)
    }

    async fn remove_expired(&self) -> io::Result<()> {
        let mut entries = fs::read_dir(&self.root).await?;
        while let Some(entry) = entries.next_entry().await? {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_ours = name.starts_with(UPLOAD_PREFIX) || name.parse::<ContentHash>().is_ok();
            if !is_ours {
                continue;
            }
            let changed = entry.metadata().await?.modified()?;
            if changed.elapsed().is_ok_and(|age| age > self.retention) {
                fs::remove_file(entry.path()).await?;
            }
        }
        Ok(())
    }
}

#[async_trait]
impl Blobs for Folder {
    async fn put(&self, blob: &BlobRef, content: ByteStream) -> PortResult<()> {
        self.write(&blob.hash, content).await.map_err(|error| self.failed(error))
    }

    async fn get(&self, hash: &ContentHash) -> PortResult<Option<ByteStream>> {
        let file = self.if_found(fs::File::open(self.path(hash)).await)?;
        Ok(file.map(|file| ReaderStream::with_capacity(file, READ_BUFFER).boxed()))
    }

    async fn fresh_size(&self, hash: &ContentHash) -> PortResult<Option<u64>> {
        let is_linked = lock(&self.links).contains_key(hash);
        let renewed = std::fs::File::open(self.path(hash)).and_then(|file| {
            if !is_linked {
                file.set_modified(SystemTime::now())?;
            }
            Ok(file.metadata()?.len())
        });
        self.if_found(renewed)
    }

    async fn sweep(&self) -> PortResult<()> {
        self.if_found(self.remove_expired().await).map(drop)
    }

    fn local_path(&self, hash: &ContentHash) -> Option<PathBuf> {
        Some(self.path(hash))
    }
}

#[async_trait]
impl StepCache for Folder {
    async fn recall(&self, key: &ContentHash) -> PortResult<Option<Vec<u8>>> {
        self.fresh_size(key).await?;
        self.if_found(fs::read(self.path(key)).await)
    }

    async fn remember(&self, key: &ContentHash, result: &[u8]) -> PortResult<()> {
        let content = futures::stream::iter([Ok(Bytes::copy_from_slice(result))]);
        self.write(key, content.boxed()).await.map_err(|error| self.failed(error))
    }
}
