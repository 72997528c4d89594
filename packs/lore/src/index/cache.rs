//! Where indexes come from: this worker's memory, then the shared store, and only then the file.

use std::any::Any;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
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
            let size = stored_bytes(&value)?.max(LEAST_BYTES);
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
                    // The store only saves time, so the run goes on if there is no room for the file.
                    if let Ok(file) = written(&value) {
                        self.store.save_file(key, file);
                    }
                    let stored = stored_bytes(&value)?;
                    (value, stored)
                }
            };
            let size = size(&value, stored) as u64;
            Ok((value, size))
        })
    }
}

fn stored_bytes(value: &impl Serialize) -> Result<usize, Failure> {
    postcard::serialize_with_flavor(value, postcard::ser_flavors::Size::default())
        .map_err(|error| Failure::new(Cause::Permanent, error))
}

/// The value in a temporary file. A checksum follows its bytes: a damaged index would misquote.
fn written(value: &impl Serialize) -> io::Result<File> {
    let out = postcard::to_io(value, BufWriter::new(tempfile::tempfile()?));
    let mut file = out.map_err(io::Error::other)?.into_inner()?;
    file.rewind()?;
    let checksum = blake3::Hasher::new().update_reader(&file)?.finalize();
    file.write_all(checksum.as_bytes())?;
    file.rewind()?;
    Ok(file)
}

fn checked<T: DeserializeOwned>(blob: &[u8]) -> Option<(T, usize)> {
    let (bytes, checksum) = blob.split_last_chunk::<32>()?;
    if blake3::hash(bytes) != *checksum {
        return None;
    }
    Some((postcard::from_bytes(bytes).ok()?, blob.len()))
}
