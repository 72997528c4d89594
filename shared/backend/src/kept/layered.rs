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
    let mut kept: Arc<dyn KeptFiles> = redis;
    if let Some(folder) = &cluster.blobs.folder {
        kept =
            Arc::new(Layered { current: Box::new(KeptFolder(folder.join("kept"))), earlier: kept });
    }
    if let Some(bucket) = &cluster.s3.bucket {
        let client = client_for(bucket, cluster.s3).build().map_err(failed)?;
        kept = Arc::new(Layered { current: Box::new(KeptInS3(Arc::new(client))), earlier: kept });
    }
    Ok(kept)
}

/// What was kept before a store was turned on is still read from where it is.
struct Layered {
    current: Box<dyn KeptFiles>,
    earlier: Arc<dyn KeptFiles>,
}

#[async_trait]
impl KeptFiles for Layered {
    async fn keep(
        &self,
        owner: &ContentHash,
        blob: &BlobRef,
        content: ByteStream,
    ) -> PortResult<()> {
        self.current.keep(owner, blob, content).await
    }

    async fn open(
        &self,
        owner: &ContentHash,
        hash: &ContentHash,
    ) -> PortResult<Option<ByteStream>> {
        match self.current.open(owner, hash).await? {
            None => self.earlier.open(owner, hash).await,
            found => Ok(found),
        }
    }

    async fn remove(&self, owner: &ContentHash, hash: &ContentHash) -> PortResult<()> {
        self.earlier.remove(owner, hash).await?;
        self.current.remove(owner, hash).await
    }

    async fn clear(&self, owner: &ContentHash) -> PortResult<()> {
        self.earlier.clear(owner).await?;
        self.current.clear(owner).await
    }
}
