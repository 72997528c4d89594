//! Keeps the lore pack's indexes as blobs, so that a corpus is indexed once for all workers.

use std::fs::File;
use std::io::{self, Seek};
use std::sync::OnceLock;

use bytes::Bytes;
use futures::{StreamExt, TryStreamExt, stream};
use questline_core::blocking;
use questline_core::id::{BlobRef, ContentHash};
use questline_core::port::{ByteStream, PortResult, Ports};
use questline_lore::IndexStore;
use tokio_util::io::ReaderStream;

const READ_BUFFER: usize = 256 << 10;

/// The step cache maps an index's key to its blob.
#[derive(Default)]
pub(crate) struct BlobIndexes(OnceLock<Ports>);

impl BlobIndexes {
    /// Until this is called, nothing is kept.
    pub(crate) fn open(&self, ports: &Ports) {
        self.0.get_or_init(|| ports.clone());
    }

    fn keep(&self, key: &ContentHash, blob: &BlobRef, content: ByteStream) {
        let Some(ports) = self.0.get() else { return };
        if let Err(error) = blocking::wait(save(ports, key, blob, content)) {
            tracing::warn!(%error, "could not keep an index");
        }
    }
}

async fn load(ports: &Ports, key: &ContentHash) -> Option<Vec<u8>> {
    let recalled = ports.cache.recall(key).await.ok()??;
    let hash: ContentHash = str::from_utf8(&recalled).ok()?.parse().ok()?;
    let mut chunks = ports.outputs.get(&hash).await.ok()??;
    let mut index = Vec::new();
    while let Some(chunk) = chunks.try_next().await.ok()? {
        index.extend_from_slice(&chunk);
    }
    Some(index).filter(|index| ContentHash::of(index) == hash)
}

async fn save(
    ports: &Ports,
    key: &ContentHash,
    blob: &BlobRef,
    content: ByteStream,
) -> PortResult<()> {
    ports.outputs.put(blob, content).await?;
    ports.cache.remember(key, blob.hash.as_str().as_bytes()).await
}

/// It leaves the file at its start.
fn blob_of(mut file: &File) -> io::Result<BlobRef> {
    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(file)?;
    file.rewind()?;
    Ok(BlobRef { hash: hasher.finalize().into(), size: hasher.count() })
}

impl IndexStore for BlobIndexes {
    fn load(&self, key: &ContentHash) -> Option<Vec<u8>> {
        blocking::wait(load(self.0.get()?, key))
    }

    fn save(&self, key: &ContentHash, index: &[u8]) {
        let content = stream::iter([Ok(Bytes::copy_from_slice(index))]);
        self.keep(key, &BlobRef::of(index), content.boxed());
    }

    fn save_file(&self, key: &ContentHash, index: File) {
        match blob_of(&index) {
            Ok(blob) => {
                let content =
                    ReaderStream::with_capacity(tokio::fs::File::from(index), READ_BUFFER);
                self.keep(key, &blob, content.boxed());
            }
            Err(error) => tracing::warn!(%error, "could not read an index back"),
        }
    }
}
