//! Uploaded inputs in a NATS object store.

use std::time::{Duration, SystemTime};

use async_nats::jetstream;
use async_nats::jetstream::object_store::{GetErrorKind, InfoErrorKind, ObjectStore};
use async_trait::async_trait;
use futures::StreamExt;
use questline_core::id::{BlobRef, ContentHash};
use questline_core::port::{Blobs, ByteStream, PortResult};
use tokio_util::io::{ReaderStream, StreamReader};

use super::error::failed;
use super::topology;

const READ_BUFFER: usize = 128 * 1024;

/// An object's age cannot be reset, so it is kept for two retention periods and is fresh for the first.
pub(crate) struct NatsBlobs {
    pub(super) jetstream: jetstream::Context,
    pub(super) retention: Duration,
}

impl NatsBlobs {
    async fn bucket(&self) -> PortResult<ObjectStore> {
        self.jetstream.get_object_store(topology::INPUTS_BUCKET).await.map_err(failed)
    }
}

#[async_trait]
impl Blobs for NatsBlobs {
    async fn put(&self, blob: &BlobRef, content: ByteStream) -> PortResult<()> {
        let bucket = self.bucket().await?;
        bucket.put(blob.hash.as_str(), &mut StreamReader::new(content)).await.map_err(failed)?;
        Ok(())
    }

    async fn get(&self, hash: &ContentHash) -> PortResult<Option<ByteStream>> {
        match self.bucket().await?.get(hash.as_str()).await {
            // An empty object has no chunk, and its reader would wait for one.
            Ok(object) if object.info().size == 0 => Ok(Some(futures::stream::empty().boxed())),
            Ok(object) => Ok(Some(ReaderStream::with_capacity(object, READ_BUFFER).boxed())),
            Err(error) if error.kind() == GetErrorKind::NotFound => Ok(None),
            Err(error) => Err(failed(error)),
        }
    }

    async fn fresh_size(&self, hash: &ContentHash) -> PortResult<Option<u64>> {
        match self.bucket().await?.info(hash.as_str()).await {
            Ok(info) => {
                let age = info
                    .modified
                    .and_then(|at| SystemTime::from(at).elapsed().ok())
                    .unwrap_or_default();
                Ok((!info.deleted && age < self.retention).then_some(info.size as u64))
            }
            Err(error) if error.kind() == InfoErrorKind::NotFound => Ok(None),
            Err(error) => Err(failed(error)),
        }
    }

    /// The stream's age limit removes old objects.
    async fn sweep(&self) -> PortResult<()> {
        Ok(())
    }
}
