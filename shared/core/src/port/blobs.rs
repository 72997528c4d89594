//! Where files and large outputs are kept.

use std::path::PathBuf;

use async_trait::async_trait;
use bytes::Bytes;
use futures::stream::BoxStream;

use super::{PortResult, Room};
use crate::id::{BlobRef, ContentHash};

/// A blob's content, in pieces.
pub type ByteStream = BoxStream<'static, std::io::Result<Bytes>>;

/// Bytes by content hash, kept for a retention period.
#[async_trait]
pub trait Blobs: Send + Sync {
    /// The caller has checked that `content` is what `blob` names.
    async fn put(&self, blob: &BlobRef, content: ByteStream) -> PortResult<()>;

    /// `None` when it is not held.
    async fn get(&self, hash: &ContentHash) -> PortResult<Option<ByteStream>>;

    /// The blob's size, if it is held and will be for as long as a new run needs it.
    async fn fresh_size(&self, hash: &ContentHash) -> PortResult<Option<u64>>;

    /// Removes what has expired, and what abandoned uploads left.
    async fn sweep(&self) -> PortResult<()>;

    /// Deletes the blob, if it is held.
    async fn remove(&self, hash: &ContentHash) -> PortResult<()>;

    /// About how much it holds. It may be slow. Where inputs and outputs share a place, the inputs count it all.
    async fn held_bytes(&self) -> PortResult<u64>;

    /// Whether it takes writes. A store on the bus or beside the runs leaves that to their checks.
    async fn check(&self) -> PortResult<()> {
        Ok(())
    }

    /// How full it is, if it has a place of its own that can fill.
    async fn room(&self) -> PortResult<Option<Room>> {
        Ok(None)
    }

    /// Space here costs far less than in the store of runs, so small outputs belong here too.
    fn takes_small_outputs(&self) -> bool {
        false
    }

    /// Where the blob can be read with no copy.
    fn local_path(&self, _hash: &ContentHash) -> Option<PathBuf> {
        None
    }
}

/// Results of steps, by the hash of everything that they depend on.
#[async_trait]
pub trait StepCache: Send + Sync {
    /// The result stored under this key.
    async fn recall(&self, key: &ContentHash) -> PortResult<Option<Vec<u8>>>;

    /// Stores a result for the cache's lifetime.
    async fn remember(&self, key: &ContentHash, result: &[u8]) -> PortResult<()>;

    /// Deletes the result, if there is one.
    async fn forget(&self, key: &ContentHash) -> PortResult<()>;
}
