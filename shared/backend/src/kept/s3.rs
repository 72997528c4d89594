//! Kept files in S3-compatible storage, with a prefix for each owner.

use std::sync::Arc;

use async_trait::async_trait;
use futures::TryStreamExt;
use object_store::aws::AmazonS3;
use object_store::path::Path;
use object_store::{ObjectStore, ObjectStoreExt};
use questline_core::id::{BlobRef, ContentHash};
use questline_core::port::{ByteStream, KeptFiles, PortResult};

use crate::s3::{download, failed, if_found, upload};

const FOLDER: &str = "questline/kept";

pub(super) struct KeptInS3(pub(super) Arc<AmazonS3>);

fn path(owner: &ContentHash, hash: &ContentHash) -> Path {
    Path::from(format!("{FOLDER}/{owner}/{hash}"))
}

#[async_trait]
impl KeptFiles for KeptInS3 {
    async fn keep(
        &self,
        owner: &ContentHash,
        blob: &BlobRef,
        content: ByteStream,
    ) -> PortResult<()> {
        upload(&self.0, path(owner, &blob.hash), content).await
    }

    async fn open(
        &self,
        owner: &ContentHash,
        hash: &ContentHash,
    ) -> PortResult<Option<ByteStream>> {
        download(&self.0, &path(owner, hash)).await
    }

    async fn remove(&self, owner: &ContentHash, hash: &ContentHash) -> PortResult<()> {
        if_found(self.0.delete(&path(owner, hash)).await).map(drop)
    }

    async fn clear(&self, owner: &ContentHash) -> PortResult<()> {
        let mut objects = self.0.list(Some(&Path::from(format!("{FOLDER}/{owner}"))));
        while let Some(object) = objects.try_next().await.map_err(failed)? {
            if_found(self.0.delete(&object.location).await)?;
        }
        Ok(())
    }
}
