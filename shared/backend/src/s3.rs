//! Blobs in S3-compatible storage.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures::{StreamExt, TryStreamExt};
use object_store::aws::{AmazonS3, AmazonS3Builder, AmazonS3ConfigKey};
use object_store::buffered::BufWriter;
use object_store::path::Path;
use object_store::{ObjectMeta, ObjectStore, ObjectStoreExt};
use questline_core::id::{BlobRef, ContentHash};
use questline_core::port::{Blobs, ByteStream, PortError, PortResult};
use tokio::io::AsyncWriteExt;
use tokio_util::io::StreamReader;

use crate::S3Settings;

const FOLDER: &str = "questline/blobs";

/// An object's age cannot be reset, so it is kept for two retention periods and is fresh for the first.
pub(crate) struct S3Blobs {
    store: Arc<AmazonS3>,
    retention: Duration,
}

impl S3Blobs {
    pub(crate) fn open(settings: &S3Settings, retention: Duration) -> PortResult<Option<Self>> {
        let Some(bucket) = &settings.bucket else { return Ok(None) };
        Ok(Some(Self {
            store: Arc::new(client_for(bucket, settings).build().map_err(failed)?),
            retention,
        }))
    }
}

/// What the settings leave out comes from the `AWS_*` variables.
pub(crate) fn client_for(bucket: &str, settings: &S3Settings) -> AmazonS3Builder {
    let options = [
        (AmazonS3ConfigKey::Endpoint, settings.endpoint.as_deref()),
        (AmazonS3ConfigKey::Region, settings.region.as_deref()),
        (AmazonS3ConfigKey::AccessKeyId, settings.access_key_id.as_deref()),
        (
            AmazonS3ConfigKey::SecretAccessKey,
            settings.secret_access_key.as_ref().map(|key| key.expose()),
        ),
    ];
    let mut builder = AmazonS3Builder::from_env().with_bucket_name(bucket);
    for (key, value) in options {
        if let Some(value) = value {
            builder = builder.with_config(key, value);
        }
    }
    let endpoint = builder.get_config_value(&AmazonS3ConfigKey::Endpoint);
    if endpoint.is_some_and(|endpoint| endpoint.starts_with("http://")) {
        builder = builder.with_allow_http(true);
    }
    builder
}

fn failed(error: impl std::fmt::Display) -> PortError {
    PortError::new("S3", error)
}

fn path(hash: &ContentHash) -> Path {
    Path::from(format!("{FOLDER}/{hash}"))
}

fn age(object: &ObjectMeta) -> Duration {
    std::time::SystemTime::from(object.last_modified).elapsed().unwrap_or_default()
}

fn if_found<T>(result: object_store::Result<T>) -> PortResult<Option<T>> {
    match result {
        Err(object_store::Error::NotFound { .. }) => Ok(None),
        other => other.map(Some).map_err(failed),
    }
}

#[async_trait]
impl Blobs for S3Blobs {
    async fn put(&self, blob: &BlobRef, content: ByteStream) -> PortResult<()> {
        let mut upload = BufWriter::new(self.store.clone(), path(&blob.hash));
        if let Err(error) = tokio::io::copy_buf(&mut StreamReader::new(content), &mut upload).await
        {
            upload.abort().await.map_err(failed)?;
            return Err(failed(error));
        }
        upload.shutdown().await.map_err(failed)
    }

    async fn get(&self, hash: &ContentHash) -> PortResult<Option<ByteStream>> {
        let object = if_found(self.store.get(&path(hash)).await)?;
        Ok(object.map(|object| object.into_stream().map_err(std::io::Error::other).boxed()))
    }

    async fn fresh_size(&self, hash: &ContentHash) -> PortResult<Option<u64>> {
        let object = if_found(self.store.head(&path(hash)).await)?;
        Ok(object.filter(|object| age(object) < self.retention).map(|object| object.size))
    }

    async fn sweep(&self) -> PortResult<()> {
        let mut objects = self.store.list(Some(&Path::from(FOLDER)));
        while let Some(object) = objects.try_next().await.map_err(failed)? {
            if age(&object) > 2 * self.retention {
                if_found(self.store.delete(&object.location).await)?;
            }
        }
        Ok(())
    }
}
