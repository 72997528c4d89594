//! A user's own files in S3-compatible storage. A client reads these, and a router those that its settings allow.

use std::io;
use std::path::PathBuf;

use futures::{StreamExt, TryStreamExt, stream};
use object_store::aws::AmazonS3;
use object_store::path::Path;
use object_store::{ObjectMeta, ObjectStore, ObjectStoreExt, RetryConfig};
use tokio::io::AsyncWriteExt;

use crate::s3::{client_for, retries};
use crate::settings::S3Settings;

const MAX_OBJECTS: usize = 1_000_000;
const MAX_BYTES: u64 = 64 << 30;
const RETRIES: usize = 3;

/// The object, or the objects below the prefix, that an `s3://BUCKET/KEY` address names.
pub struct S3Source {
    store: AmazonS3,
    /// The start of every object's key, up to its last slash.
    folder: String,
    objects: Vec<ObjectMeta>,
    is_one_object: bool,
}

impl S3Source {
    /// Finds the objects. It takes the endpoint and credentials from `settings`, and then from `AWS_*` variables.
    pub async fn list(address: &str, settings: &S3Settings) -> io::Result<Self> {
        let rest = address.trim_start_matches("s3://");
        let (bucket, key) = rest.split_once('/').unwrap_or((rest, ""));
        if bucket.is_empty() {
            return Err(io::Error::other("write it as s3://BUCKET/PREFIX"));
        }
        let store = client_for(bucket, settings)
            .with_retry(RetryConfig { max_retries: RETRIES, ..retries() })
            .build()?;
        let mut source =
            Self { store, folder: String::new(), objects: Vec::new(), is_one_object: false };
        if key.is_empty() || key.ends_with('/') {
            source.add_objects(key, key).await?;
        } else {
            source.find(key).await?;
        }
        if source.objects.is_empty() {
            return Err(io::Error::new(io::ErrorKind::NotFound, "no object has that prefix"));
        }
        source.objects.sort_by(|a, b| a.location.cmp(&b.location));
        Ok(source)
    }

    /// A key with no closing slash names an object, or else a folder, or else the start of some names.
    async fn find(&mut self, key: &str) -> io::Result<()> {
        match self.store.head(&parsed(key)?).await {
            Ok(object) => {
                self.is_one_object = true;
                self.objects.push(object);
                return Ok(());
            }
            Err(object_store::Error::NotFound { .. }) => {}
            Err(error) => return Err(error.into()),
        }
        let as_folder = format!("{key}/");
        self.add_objects(&as_folder, &as_folder).await?;
        if self.objects.is_empty() {
            self.add_objects(key.trim_end_matches(|letter| letter != '/'), key).await?;
        }
        Ok(())
    }

    async fn add_objects(&mut self, folder: &str, prefix: &str) -> io::Result<()> {
        folder.clone_into(&mut self.folder);
        let mut listing = self.store.list(Some(&parsed(folder)?));
        let mut bytes = 0;
        while let Some(object) = listing.try_next().await? {
            // An empty object marks a folder, or a job's success.
            if object.size == 0 || !object.location.as_ref().starts_with(prefix) {
                continue;
            }
            bytes += object.size;
            self.objects.push(object);
            if self.objects.len() > MAX_OBJECTS || bytes > MAX_BYTES {
                let limit = format!("{MAX_OBJECTS} objects or {MAX_BYTES} bytes");
                return Err(io::Error::other(format!(
                    "it is over the limit of {limit}; name a longer prefix"
                )));
            }
        }
        Ok(())
    }

    /// Whether the address is one object's whole key.
    pub fn is_one_object(&self) -> bool {
        self.is_one_object
    }

    /// Each object's key below the prefix's folder, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.objects.iter().map(|object| &object.location.as_ref()[self.folder.len()..])
    }

    /// Each object's whole key, its size, and when it last changed, in the same order.
    pub fn details(&self) -> impl Iterator<Item = (&str, u64, std::time::SystemTime)> {
        self.objects
            .iter()
            .map(|object| (object.location.as_ref(), object.size, object.last_modified.into()))
    }

    /// Saves each object at the path of the same position.
    pub async fn download(&self, paths: &[PathBuf], at_once: usize) -> io::Result<()> {
        let downloads: Vec<_> =
            self.objects.iter().zip(paths).map(|(object, path)| self.save(object, path)).collect();
        stream::iter(downloads).buffer_unordered(at_once).try_collect().await
    }

    async fn save(&self, object: &ObjectMeta, path: &std::path::Path) -> io::Result<()> {
        let mut chunks = self.store.get(&object.location).await?.into_stream();
        let mut file = tokio::fs::File::create(path).await?;
        while let Some(chunk) = chunks.try_next().await? {
            file.write_all(&chunk).await?;
        }
        file.flush().await
    }
}

fn parsed(key: &str) -> io::Result<Path> {
    Path::parse(key).map_err(io::Error::other)
}
