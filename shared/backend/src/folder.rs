//! Blobs and cached steps as files named by their hash. Several processes can share the folder.

use std::collections::HashMap;
use std::fs::Metadata;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use async_trait::async_trait;
use bytes::Bytes;
use futures::StreamExt;
use questline_core::id::{BlobRef, ContentHash};
use questline_core::port::{Blobs, ByteStream, PortError, PortResult, Room, StepCache};
use tokio::fs;
use tokio::io::AsyncWriteExt;
use tokio_util::io::{ReaderStream, StreamReader};

use crate::disk::Disk;
use crate::local::lock;
use crate::missing::if_reachable;

const READ_BUFFER: usize = 128 * 1024;
const UPLOAD_PREFIX: &str = "upload-";
/// An unfinished file that has not grown for this long was left by a killed process.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

pub(crate) struct Folder {
    disk: Arc<Disk>,
    root: PathBuf,
    retention: Duration,
    /// Outputs may use the space that is kept for running work, and uploads may not.
    may_use_reserve: bool,
    /// Users' own files, which are only ever read.
    links: Mutex<HashMap<ContentHash, PathBuf>>,
}

impl Folder {
    pub(crate) fn of_inputs(disk: &Arc<Disk>, retention: Duration) -> Self {
        Self { may_use_reserve: false, ..Self::of_outputs(disk, "inputs", retention) }
    }

    pub(crate) fn of_outputs(disk: &Arc<Disk>, name: &str, retention: Duration) -> Self {
        Self {
            disk: disk.clone(),
            root: disk.folder(name),
            retention,
            may_use_reserve: true,
            links: Mutex::default(),
        }
    }

    pub(crate) fn link(&self, hash: ContentHash, path: PathBuf) {
        lock(&self.links).insert(hash, path);
    }

    fn path(&self, hash: &ContentHash) -> PathBuf {
        lock(&self.links).get(hash).cloned().unwrap_or_else(|| self.root.join(hash.as_str()))
    }

    fn failed(&self, error: io::Error) -> PortError {
        self.disk.failed(&self.root, &error)
    }

    fn if_reachable<T>(&self, result: io::Result<T>) -> PortResult<Option<T>> {
        if_reachable(result).map_err(|error| self.failed(error))
    }

    async fn room_after(&self, incoming: u64) -> PortResult<Room> {
        let disk = self.disk.clone();
        off_thread(move || Ok(disk.room(incoming))).await.map_err(|error| self.failed(error))
    }

    async fn write(&self, hash: &ContentHash, content: ByteStream) -> io::Result<()> {
        let root = self.root.clone();
        let (file, draft) = off_thread(move || new_draft(&root)).await?.into_parts();
        let mut file = fs::File::from_std(file);
        tokio::io::copy_buf(&mut StreamReader::new(content), &mut file).await?;
        file.flush().await?;
        if self.disk.is_synced {
            file.sync_data().await?;
        }
        let path = self.root.join(hash.as_str());
        off_thread(move || Ok(draft.persist(path)?)).await
    }
}

/// A shared folder may be on a network, where any call can be slow.
async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    tokio::task::spawn_blocking(work).await?
}

fn new_draft(root: &Path) -> io::Result<tempfile::NamedTempFile> {
    std::fs::create_dir_all(root)?;
    tempfile::Builder::new().prefix(UPLOAD_PREFIX).tempfile_in(root)
}

/// Visits each blob and draft, and says which it is. Another process may remove any of them meanwhile.
fn each_file(
    root: &Path,
    mut visit: impl FnMut(&Path, Metadata, bool) -> io::Result<()>,
) -> io::Result<()> {
    for entry in if_reachable(std::fs::read_dir(root))?.into_iter().flatten() {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_draft = name.starts_with(UPLOAD_PREFIX);
        if is_draft || name.parse::<ContentHash>().is_ok() {
            if_reachable(entry.metadata().and_then(|about| visit(&entry.path(), about, is_draft)))?;
        }
    }
    Ok(())
}

#[async_trait]
impl Blobs for Folder {
    async fn put(&self, blob: &BlobRef, content: ByteStream) -> PortResult<()> {
        if !self.may_use_reserve
            && let Some(refusal) = self.room_after(blob.size).await?.refusal()
        {
            return Err(refusal);
        }
        self.write(&blob.hash, content).await.map_err(|error| self.failed(error))
    }

    async fn get(&self, hash: &ContentHash) -> PortResult<Option<ByteStream>> {
        let file = self.if_reachable(fs::File::open(self.path(hash)).await)?;
        Ok(file.map(|file| ReaderStream::with_capacity(file, READ_BUFFER).boxed()))
    }

    async fn fresh_size(&self, hash: &ContentHash) -> PortResult<Option<u64>> {
        let is_linked = lock(&self.links).contains_key(hash);
        let path = self.path(hash);
        let renewed = off_thread(move || {
            let file = std::fs::File::open(path)?;
            if !is_linked {
                file.set_modified(SystemTime::now())?;
            }
            Ok(file.metadata()?.len())
        });
        self.if_reachable(renewed.await)
    }

    async fn sweep(&self) -> PortResult<()> {
        let (root, retention) = (self.root.clone(), self.retention);
        let remove_if_old = move |path: &Path, about: Metadata, is_draft| {
            let kept_for = if is_draft { ABANDONED_AFTER } else { retention };
            if about.modified()?.elapsed().is_ok_and(|age| age > kept_for) {
                std::fs::remove_file(path)?;
            }
            Ok(())
        };
        self.if_reachable(off_thread(move || each_file(&root, remove_if_old)).await).map(drop)
    }

    /// A user's own file is only forgotten.
    async fn remove(&self, hash: &ContentHash) -> PortResult<()> {
        lock(&self.links).remove(hash);
        self.if_reachable(fs::remove_file(self.root.join(hash.as_str())).await).map(drop)
    }

    async fn held_bytes(&self) -> PortResult<u64> {
        let root = self.root.clone();
        let sum = off_thread(move || {
            let mut bytes = 0;
            each_file(&root, |_, about, _| {
                bytes += about.len();
                Ok(())
            })?;
            Ok(bytes)
        });
        sum.await.map_err(|error| self.failed(error))
    }

    async fn check(&self) -> PortResult<()> {
        let root = self.root.clone();
        let written = off_thread(move || new_draft(&root)?.write_all(b"ready"));
        written.await.map_err(|error| self.failed(error))
    }

    async fn room(&self) -> PortResult<Option<Room>> {
        self.room_after(0).await.map(Some)
    }

    fn local_path(&self, hash: &ContentHash) -> Option<PathBuf> {
        Some(self.path(hash))
    }
}

#[async_trait]
impl StepCache for Folder {
    async fn recall(&self, key: &ContentHash) -> PortResult<Option<Vec<u8>>> {
        self.fresh_size(key).await?;
        self.if_reachable(fs::read(self.path(key)).await)
    }

    async fn remember(&self, key: &ContentHash, result: &[u8]) -> PortResult<()> {
        let content = futures::stream::iter([Ok(Bytes::copy_from_slice(result))]);
        self.write(key, content.boxed()).await.map_err(|error| self.failed(error))
    }

    async fn forget(&self, key: &ContentHash) -> PortResult<()> {
        self.remove(key).await
    }
}
