//! Large outputs and cached steps. They live beside the runs, so that reports outlive NATS's disk.

use std::collections::HashSet;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use futures::StreamExt;
use questline_core::id::{BlobRef, ContentHash, RunId};
use questline_core::port::{Blobs, ByteStream, PortResult, StepCache};
use redis::cmd;
use tokio::io::AsyncReadExt;
use tokio_util::io::StreamReader;

use super::connection::{Redis, failed, script};
use super::keys;

/// Small enough that no call holds Redis up.
const CHUNK: u64 = 512 * 1024;

pub(crate) struct RedisBlobs {
    redis: Redis,
    retention_ms: u64,
}

impl RedisBlobs {
    pub(crate) fn new(redis: Redis, retention: Duration) -> Self {
        Self { redis, retention_ms: retention.as_millis() as u64 }
    }

    /// The keys of the blobs on each node that holds a shard.
    async fn all_keys(&self) -> PortResult<HashSet<String>> {
        let shards = if matches!(self.redis, Redis::Single(_)) { 1 } else { RunId::SHARDS };
        let mut all = HashSet::new();
        for shard in 0..shards {
            let mut cursor = 0;
            loop {
                let mut script = script!("scan");
                script.key(keys::runs(shard)).arg(cursor).arg(keys::BLOBS);
                let (next, found): (u64, Vec<String>) = self.redis.invoke(&script).await?;
                all.extend(found);
                cursor = next;
                if cursor == 0 {
                    break;
                }
            }
        }
        Ok(all)
    }

    async fn size(&self, hash: &ContentHash) -> PortResult<Option<u64>> {
        self.redis.query(cmd("HGET").arg(keys::blob(hash)).arg("size")).await
    }
}

fn chunk_count(size: u64) -> u64 {
    size.div_ceil(CHUNK).max(1)
}

#[async_trait]
impl Blobs for RedisBlobs {
    async fn put(&self, blob: &BlobRef, content: ByteStream) -> PortResult<()> {
        let mut content = StreamReader::new(content);
        let chunks = chunk_count(blob.size);
        for index in 0..chunks {
            let mut chunk = vec![0; CHUNK.min(blob.size - index * CHUNK) as usize];
            content.read_exact(&mut chunk).await.map_err(failed)?;
            let mut script = script!("put_chunk");
            script
                .key(keys::blob(&blob.hash))
                .arg(index)
                .arg(chunk)
                .arg(chunks)
                .arg(blob.size)
                .arg(self.retention_ms);
            self.redis.invoke::<()>(&script).await?;
        }
        self.size(&blob.hash)
            .await?
            .map(drop)
            .ok_or_else(|| failed("part of a blob was lost as it was stored"))
    }

    async fn get(&self, hash: &ContentHash) -> PortResult<Option<ByteStream>> {
        let Some(size) = self.size(hash).await? else { return Ok(None) };
        let redis = self.redis.clone();
        let key = keys::blob(hash);
        let chunks = futures::stream::iter(0..chunk_count(size)).then(move |index| {
            let redis = redis.clone();
            let key = key.clone();
            async move {
                let chunk: Option<Vec<u8>> = redis
                    .query(cmd("HGET").arg(key).arg(index))
                    .await
                    .map_err(std::io::Error::other)?;
                chunk
                    .map(Bytes::from)
                    .ok_or_else(|| std::io::Error::other("the blob expired as it was read"))
            }
        });
        Ok(Some(chunks.boxed()))
    }

    async fn fresh_size(&self, hash: &ContentHash) -> PortResult<Option<u64>> {
        let Some(size) = self.size(hash).await? else { return Ok(None) };
        let is_renewed: bool =
            self.redis.query(cmd("PEXPIRE").arg(keys::blob(hash)).arg(self.retention_ms)).await?;
        Ok(is_renewed.then_some(size))
    }

    /// Keys expire by themselves.
    async fn sweep(&self) -> PortResult<()> {
        Ok(())
    }

    async fn remove(&self, hash: &ContentHash) -> PortResult<()> {
        self.redis.query(cmd("DEL").arg(keys::blob(hash))).await
    }

    async fn held_bytes(&self) -> PortResult<u64> {
        let mut bytes = 0;
        for key in self.all_keys().await? {
            let size: Option<u64> = self.redis.query(cmd("HGET").arg(key).arg("size")).await?;
            bytes += size.unwrap_or_default();
        }
        Ok(bytes)
    }
}

#[async_trait]
impl StepCache for RedisBlobs {
    async fn recall(&self, key: &ContentHash) -> PortResult<Option<Vec<u8>>> {
        self.redis
            .query(cmd("GETEX").arg(keys::cached_step(key)).arg("PX").arg(self.retention_ms))
            .await
    }

    async fn forget(&self, key: &ContentHash) -> PortResult<()> {
        self.redis.query(cmd("DEL").arg(keys::cached_step(key))).await
    }

    async fn remember(&self, key: &ContentHash, result: &[u8]) -> PortResult<()> {
        self.redis
            .query(
                cmd("SET").arg(keys::cached_step(key)).arg(result).arg("PX").arg(self.retention_ms),
            )
            .await
    }
}
