//! A cluster's kept files: in its blob store if it has one, and else in Redis.

use std::sync::Arc;

use async_trait::async_trait;
use questline_core::id::{BlobRef, ContentHash};
use questline_core::port::{ByteStream, KeptFiles, PortResult};

use super::folder::KeptFolder;
use super::s3::KeptInS3;
use crate::redis::RedisStore;
use crate::s3::{client_for, failed};
use crate::settings::Cluster;

pub(crate) fn on_cluster(
    cluster: Cluster<'_>,
    redis: Arc<RedisStore>,
) -> PortResult<Arc<dyn KeptFiles>> {
    let store: Box<dyn KeptFiles> = match (&cluster.s3.bucket, &cluster.blobs.folder) {
        (Some(bucket), _) => {
            let client = client_for(bucket, cluster.s3).build().map_err(failed)?;
            Box::new(KeptInS3(Arc::new(client)))
        }
        (None, Some(folder)) => Box::new(KeptFolder(folder.join("kept"))),
        (None, None) => return Ok(redis),
    };
    Ok(Arc::new(OverRedis { store, redis }))
}

/// Redis may still hold what was kept before the cluster had a blob store.
struct OverRedis {
    store: Box<dyn KeptFiles>,
    redis: Arc<dyn KeptFiles>,
}

#[async_trait]
impl KeptFiles for OverRedis {
    async fn keep(
        &self,
        owner: &ContentHash,
        blob: &BlobRef,
        content: ByteStream,
    ) -> PortResult<()> {
        self.store.keep(owner, blob, content).await
    }

    async fn open(
        &self,
        owner: &ContentHash,
        hash: &ContentHash,
    ) -> PortResult<Option<ByteStream>> {
        match self.store.open(owner, hash).await? {
            None => self.redis.open(owner, hash).await,
            found => Ok(found),
        }
    }

    async fn remove(&self, owner: &ContentHash, hash: &ContentHash) -> PortResult<()> {
        self.redis.remove(owner, hash).await?;
        self.store.remove(owner, hash).await
    }

    async fn clear(&self, owner: &ContentHash) -> PortResult<()> {
        self.redis.clear(owner).await?;
        self.store.clear(owner).await
    }
}
