//! Where files and large outputs are kept.

use std::path::PathBuf;

use async_trait::async_trait;
use bytes::Bytes;
use futures::stream::BoxStream;

use super::PortResult;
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

    /// The blob's size, if it is held and will be for a whole retention period more.
    async fn fresh_size(&self, hash: &ContentHash) -> PortResult<Option<u64>>;

    /// Removes what has expired, and what abandoned uploads left.
    async fn sweep(&self) -> PortResult<()>;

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
}
