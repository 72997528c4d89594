//! Where indexes come from: this worker's memory, then the shared store, and only then the file.

use std::any::Any;
use std::fs::File;
use std::sync::Arc;

use questline_core::id::ContentHash;
use questline_core::monitor::Monitor;
use questline_core::outcome::{Cause, Failure};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::file_index::Index;
use super::memory::MemoryCache;
use crate::corpus::{self, Passage, ReadOptions};
use crate::resources::{IndexStore, Resources};
use crate::tier::Tier;

const INDEXER: &str = concat!(env!("CARGO_PKG_VERSION"), " ", env!("INDEXER_FINGERPRINT"));

/// A corpus file or folder, as a user gave it.
pub(crate) struct Upload {
    pub tier: Tier,
    pub name: String,
    pub file: File,
    pub hash: ContentHash,
}

/// Keeps indexes, embeddings and solved ciphers, so that each is made once.
pub(crate) struct IndexCache {
    memory: MemoryCache,
    store: Arc<dyn IndexStore>,
}

impl IndexCache {
    pub(crate) fn new(resources: &Resources) -> Self {
        Self {
            memory: MemoryCache::new(resources.index_cache_bytes),
            store: resources.store.clone(),
        }
    }

    pub(crate) fn index(
        &self,
        upload: Upload,
        options: &ReadOptions,
        monitor: &dyn Monitor,
    ) -> Result<Arc<Index>, Failure> {
        let Upload { name, file, hash, .. } = upload;
        // The name picks the format, and is part of each passage's source.
        let key =
            ContentHash::of(format!("index {INDEXER} {hash} {name:?} {options:?}").as_bytes());
        let build = || {
            let corpus = corpus::read(file, &name, options, monitor)?;
            Ok(Index::build(corpus, monitor)?)
        };
        let size = |index: &Index, stored: usize| {
            stored + index.postings.bytes() + index.passages.len() * size_of::<Passage>()
        };
        self.stored(&key, monitor, build, size)
    }

    /// A small value, kept in this worker's memory only.
    pub(crate) fn in_memory<T: Serialize + Any + Send + Sync>(
        &self,
        key: &ContentHash,
        monitor: &dyn Monitor,
        make: impl FnOnce() -> Result<T, Failure>,
    ) -> Result<Arc<T>, Failure> {
        // Each value counts as at least this large, which bounds their number and the time to find one.
        const LEAST_BYTES: usize = 64 << 10;
        self.memory.get_or_make(key, monitor, || {
            let value = make()?;
            let size = with_checksum(&value)?.len().max(LEAST_BYTES);
            Ok((value, size as u64))
        })
    }

    /// The value under `key`. `size` estimates its bytes in memory, given its bytes in the store.
    pub(crate) fn stored<T: Serialize + DeserializeOwned + Any + Send + Sync>(
        &self,
        key: &ContentHash,
        monitor: &dyn Monitor,
        make: impl FnOnce() -> Result<T, Failure>,
        size: impl FnOnce(&T, usize) -> usize,
    ) -> Result<Arc<T>, Failure> {
        self.memory.get_or_make(key, monitor, || {
            let (value, stored) = match self.store.load(key).and_then(|blob| checked(&blob)) {
                Some(loaded) => loaded,
                None => {
                    let value = make()?;
                    let blob = with_checksum(&value)?;
                    self.store.save(key, &blob);
                    (value, blob.len())
                }
            };
            let size = size(&value, stored) as u64;
            Ok((value, size))
        })
    }
}

/// A checksum follows the bytes: a damaged index would misquote.
fn with_checksum(value: &impl Serialize) -> Result<Vec<u8>, Failure> {
    let failed = |error| Failure::new(Cause::Permanent, error);
    // A buffer that grew by doubling would hold a large index up to three times.
    let size = postcard::serialize_with_flavor(value, postcard::ser_flavors::Size::default());
    let room = Vec::with_capacity(size.map_err(failed)? + blake3::OUT_LEN);
    let mut blob = postcard::to_extend(value, room).map_err(failed)?;
    let checksum = blake3::hash(&blob);
    blob.extend(checksum.as_bytes());
    Ok(blob)
}

fn checked<T: DeserializeOwned>(blob: &[u8]) -> Option<(T, usize)> {
    let (bytes, checksum) = blob.split_last_chunk::<32>()?;
    if blake3::hash(bytes) != *checksum {
        return None;
    }
    Some((postcard::from_bytes(bytes).ok()?, blob.len()))
}
