//! Keeps the lore pack's indexes as blobs, so that a corpus is indexed once for all workers.

use std::sync::OnceLock;

use bytes::Bytes;
use futures::{StreamExt, TryStreamExt, stream};
use questline_core::blocking;
use questline_core::id::{BlobRef, ContentHash};
use questline_core::port::{PortResult, Ports};
use questline_lore::IndexStore;

/// The step cache maps an index's key to its blob.
#[derive(Default)]
pub(crate) struct BlobIndexes(OnceLock<Ports>);

impl BlobIndexes {
    /// Until this is called, nothing is kept.
    pub(crate) fn open(&self, ports: &Ports) {
        self.0.get_or_init(|| ports.clone());
    }
}

async fn load(ports: &Ports, key: &ContentHash) -> Option<Vec<u8>> {
    let recalled = ports.cache.recall(key).await.ok()??;
    let hash: ContentHash = str::from_utf8(&recalled).ok()?.parse().ok()?;
    let chunks: Vec<Bytes> = ports.outputs.get(&hash).await.ok()??.try_collect().await.ok()?;
    Some(chunks.concat()).filter(|index| ContentHash::of(index) == hash)
}

async fn save(ports: &Ports, key: &ContentHash, index: &[u8]) -> PortResult<()> {
    let blob = BlobRef::of(index);
    ports.outputs.put(&blob, stream::iter([Ok(Bytes::copy_from_slice(index))]).boxed()).await?;
    ports.cache.remember(key, blob.hash.as_str().as_bytes()).await
}

impl IndexStore for BlobIndexes {
    fn load(&self, key: &ContentHash) -> Option<Vec<u8>> {
        blocking::wait(load(self.0.get()?, key))
    }

    fn save(&self, key: &ContentHash, index: &[u8]) {
        let Some(ports) = self.0.get() else { return };
        if let Err(error) = blocking::wait(save(ports, key, index)) {
            tracing::warn!(%error, "could not keep an index");
        }
    }
}
