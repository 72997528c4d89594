//! A blob store that an operator turned on, over the places that were used before.

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use questline_core::id::{BlobRef, ContentHash};
use questline_core::port::{Blobs, ByteStream, PortResult, Room};

/// New blobs go to `current`. Those in `earlier` stay readable until they expire.
pub(crate) struct Layered {
    pub(crate) current: Arc<dyn Blobs>,
    pub(crate) earlier: Arc<dyn Blobs>,
    /// A new run may rely on a blob in `earlier`. Outputs may not, or reuse would keep them there for ever.
    pub(crate) reuses_earlier: bool,
}

#[async_trait]
impl Blobs for Layered {
    async fn put(&self, blob: &BlobRef, content: ByteStream) -> PortResult<()> {
        self.current.put(blob, content).await
    }

    async fn get(&self, hash: &ContentHash) -> PortResult<Option<ByteStream>> {
        match self.current.get(hash).await? {
            None => self.earlier.get(hash).await,
            held => Ok(held),
        }
    }

    async fn fresh_size(&self, hash: &ContentHash) -> PortResult<Option<u64>> {
        match self.current.fresh_size(hash).await? {
            None if self.reuses_earlier => self.earlier.fresh_size(hash).await,
            size => Ok(size),
        }
    }

    async fn sweep(&self) -> PortResult<()> {
        self.current.sweep().await?;
        self.earlier.sweep().await
    }

    async fn remove(&self, hash: &ContentHash) -> PortResult<()> {
        self.current.remove(hash).await?;
        self.earlier.remove(hash).await
    }

    async fn held_bytes(&self) -> PortResult<u64> {
        Ok(self.current.held_bytes().await? + self.earlier.held_bytes().await?)
    }

    async fn check(&self) -> PortResult<()> {
        self.current.check().await
    }

    async fn room(&self) -> PortResult<Option<Room>> {
        self.current.room().await
    }

    fn takes_small_outputs(&self) -> bool {
        true
    }

    fn local_path(&self, hash: &ContentHash) -> Option<PathBuf> {
        self.current.local_path(hash).filter(|path| path.exists())
    }
}
