//! Kept files in Redis, for a cluster with no blob store.

use async_trait::async_trait;
use bytes::Bytes;
use futures::StreamExt;
use questline_core::id::{BlobRef, ContentHash};
use questline_core::port::{ByteStream, KeptFiles, PortResult};
use redis::cmd;
use tokio::io::AsyncReadExt;
use tokio_util::io::StreamReader;

use super::connection::{RedisStore, failed};

/// Small enough that no call holds Redis up.
const CHUNK: u64 = 512 * 1024;

/// Set: the hashes of an owner's files.
fn index_key(owner: &ContentHash) -> String {
    format!("ql:kept:{{{owner}}}")
}

/// Hash: the chunks by number and, once they are all there, `chunks`.
fn file_key(owner: &ContentHash, hash: &str) -> String {
    format!("ql:kept:{{{owner}}}:{hash}")
}

#[async_trait]
impl KeptFiles for RedisStore {
    async fn keep(
        &self,
        owner: &ContentHash,
        blob: &BlobRef,
        content: ByteStream,
    ) -> PortResult<()> {
        let key = file_key(owner, blob.hash.as_str());
        self.redis.query::<()>(cmd("SADD").arg(index_key(owner)).arg(blob.hash.as_str())).await?;
        let mut content = StreamReader::new(content);
        let chunks = blob.size.div_ceil(CHUNK);
        for index in 0..chunks {
            let mut chunk = vec![0; CHUNK.min(blob.size - index * CHUNK) as usize];
            content.read_exact(&mut chunk).await.map_err(failed)?;
            self.redis.query::<()>(cmd("HSET").arg(&key).arg(index).arg(chunk)).await?;
        }
        self.redis.query(cmd("HSET").arg(&key).arg("chunks").arg(chunks)).await
    }

    async fn open(
        &self,
        owner: &ContentHash,
        hash: &ContentHash,
    ) -> PortResult<Option<ByteStream>> {
        let key = file_key(owner, hash.as_str());
        let chunks: Option<u64> = self.redis.query(cmd("HGET").arg(&key).arg("chunks")).await?;
        let redis = self.redis.clone();
        let read = move |index| {
            let redis = redis.clone();
            let command = cmd("HGET").arg(&key).arg(index).clone();
            async move {
                let chunk: Option<Vec<u8>> =
                    redis.query(&command).await.map_err(std::io::Error::other)?;
                let gone = || std::io::Error::other("the file was removed as it was read");
                chunk.map(Bytes::from).ok_or_else(gone)
            }
        };
        Ok(chunks.map(|chunks| futures::stream::iter(0..chunks).then(read).boxed()))
    }

    async fn remove(&self, owner: &ContentHash, hash: &ContentHash) -> PortResult<()> {
        self.redis.query::<()>(cmd("UNLINK").arg(file_key(owner, hash.as_str()))).await?;
        self.redis.query(cmd("SREM").arg(index_key(owner)).arg(hash.as_str())).await
    }

    async fn clear(&self, owner: &ContentHash) -> PortResult<()> {
        let hashes: Vec<String> = self.redis.query(cmd("SMEMBERS").arg(index_key(owner))).await?;
        for hash in hashes {
            self.redis.query::<()>(cmd("UNLINK").arg(file_key(owner, &hash))).await?;
        }
        self.redis.query(cmd("UNLINK").arg(index_key(owner))).await
    }
}
