//! Blobs in S3-compatible storage.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use object_store::aws::{AmazonS3, AmazonS3Builder, AmazonS3ConfigKey};
use object_store::buffered::BufWriter;
use object_store::path::Path;
use object_store::{ClientConfigKey, ObjectMeta, ObjectStore, ObjectStoreExt, RetryConfig};
use questline_core::id::{BlobRef, ContentHash};
use questline_core::port::{Blobs, ByteStream, PortError, PortResult};
use tokio::io::AsyncWriteExt;
use tokio_util::io::StreamReader;

use crate::local::lock;
use crate::settings::input_offered_for;
use crate::{Retention, S3Settings};

const FOLDER: &str = "questline/blobs";
/// Objects older than this one were stored to be kept for two retention periods, and runs may rely on that.
const MARKER: &str = "questline/blobs/kept-one-period-since";
const PROBE: &str = "questline/blobs/ready";
/// Each write is billed, so one that worked is trusted for this long.
const PROBE_LASTS: Duration = Duration::from_secs(30);
const PROBE_TIMEOUT: Duration = Duration::from_secs(5);
/// A download may take any time, as long as it is never silent for this long. One part of an upload may take this long.
const READ_TIMEOUT: &str = "30s";
/// The least that S3 takes. With two parts at a time, an upload needs about 3 Mbit/s.
const PART_BYTES: usize = 5 << 20;
const PARTS_AT_ONCE: usize = 2;
/// The client library can lift its limit on a whole request only by dropping the `AWS_*` options, so it is set far off.
const REQUEST_TIMEOUT: &str = "24h";

/// An object's age cannot be reset. So an old input is reported as not held, and an old output is written again.
pub(crate) struct S3Blobs {
    store: Arc<AmazonS3>,
    retention: Duration,
    /// Up to this age, an object lasts as long as a new run needs it.
    fresh_for: Duration,
    /// Inputs and outputs share the bucket's folder, which the inputs sweep and count.
    holds_inputs: bool,
    probed_at: Mutex<Option<Instant>>,
}

impl S3Blobs {
    /// The inputs and the outputs, if a bucket is named.
    pub(crate) fn open(settings: &S3Settings, kept: &Retention) -> PortResult<Option<[Self; 2]>> {
        let Some(bucket) = &settings.bucket else { return Ok(None) };
        let store = Arc::new(client_for(bucket, settings).build().map_err(failed)?);
        let retention = kept.blobs_seconds.duration();
        let blobs = |fresh_for, holds_inputs| Self {
            store: store.clone(),
            retention,
            fresh_for,
            holds_inputs,
            probed_at: Mutex::default(),
        };
        // An output must outlast its run. Half of the time to spare is left for the run to end in.
        let to_spare = retention.saturating_sub(kept.runs_seconds.duration());
        Ok(Some([blobs(input_offered_for(retention), true), blobs(to_spare / 2, false)]))
    }

    /// How long ago this release first swept the bucket.
    async fn marker_age(&self) -> PortResult<Duration> {
        let marker = Path::from(MARKER);
        match if_found(self.store.head(&marker).await)? {
            Some(marker) => Ok(age(&marker)),
            None => {
                self.store.put(&marker, "1".into()).await.map(|_| Duration::ZERO).map_err(failed)
            }
        }
    }

    fn objects(&self) -> BoxStream<'static, PortResult<ObjectMeta>> {
        let is_blob = |object: &ObjectMeta| {
            let name = object.location.filename().unwrap_or_default();
            std::future::ready(name.parse::<ContentHash>().is_ok())
        };
        self.store.list(Some(&Path::from(FOLDER))).map_err(failed).try_filter(is_blob).boxed()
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
        (AmazonS3ConfigKey::Client(ClientConfigKey::ReadTimeout), Some(READ_TIMEOUT)),
        (AmazonS3ConfigKey::Client(ClientConfigKey::Timeout), Some(REQUEST_TIMEOUT)),
    ];
    let mut builder = AmazonS3Builder::from_env().with_bucket_name(bucket).with_retry(retries());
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

pub(crate) fn failed(error: impl std::fmt::Display) -> PortError {
    PortError::new("S3", error)
}

fn path(hash: &ContentHash) -> Path {
    Path::from(format!("{FOLDER}/{hash}"))
}

fn age(object: &ObjectMeta) -> Duration {
    std::time::SystemTime::from(object.last_modified).elapsed().unwrap_or_default()
}

/// A broken download is resumed however long it has run. The number of attempts still has a limit.
pub(crate) fn retries() -> RetryConfig {
    RetryConfig { retry_timeout: Duration::from_secs(86_400), ..RetryConfig::default() }
}

pub(crate) fn if_found<T>(result: object_store::Result<T>) -> PortResult<Option<T>> {
    match result {
        Err(object_store::Error::NotFound { .. }) => Ok(None),
        other => other.map(Some).map_err(failed),
    }
}

pub(crate) async fn upload(
    store: &Arc<AmazonS3>,
    path: Path,
    content: ByteStream,
) -> PortResult<()> {
    let mut upload = BufWriter::with_capacity(store.clone(), path, PART_BYTES)
        .with_max_concurrency(PARTS_AT_ONCE);
    if let Err(error) = tokio::io::copy_buf(&mut StreamReader::new(content), &mut upload).await {
        upload.abort().await.map_err(failed)?;
        return Err(failed(error));
    }
    upload.shutdown().await.map_err(failed)
}

pub(crate) async fn download(store: &AmazonS3, path: &Path) -> PortResult<Option<ByteStream>> {
    let object = if_found(store.get(path).await)?;
    Ok(object.map(|object| object.into_stream().map_err(std::io::Error::other).boxed()))
}

#[async_trait]
impl Blobs for S3Blobs {
    async fn put(&self, blob: &BlobRef, content: ByteStream) -> PortResult<()> {
        upload(&self.store, path(&blob.hash), content).await
    }

    async fn get(&self, hash: &ContentHash) -> PortResult<Option<ByteStream>> {
        download(&self.store, &path(hash)).await
    }

    async fn fresh_size(&self, hash: &ContentHash) -> PortResult<Option<u64>> {
        let object = if_found(self.store.head(&path(hash)).await)?;
        let Some(object) = object else { return Ok(None) };
        if age(&object) < self.fresh_for {
            return Ok(Some(object.size));
        }
        if self.holds_inputs {
            return Ok(None);
        }
        let Some(content) = self.get(hash).await? else { return Ok(None) };
        self.put(&BlobRef { hash: hash.clone(), size: object.size }, content).await?;
        Ok(Some(object.size))
    }

    async fn sweep(&self) -> PortResult<()> {
        if !self.holds_inputs {
            return Ok(());
        }
        let started = Instant::now();
        let marker_age = self.marker_age().await?;
        let has_expired = |object: &ObjectMeta| {
            let periods = if age(object) > marker_age + started.elapsed() { 2 } else { 1 };
            age(object) > periods * self.retention
        };
        let mut objects = self.objects();
        while let Some(object) = objects.try_next().await? {
            // It may have been written again since it was listed.
            if has_expired(&object)
                && if_found(self.store.head(&object.location).await)?
                    .is_some_and(|now| has_expired(&now))
            {
                if_found(self.store.delete(&object.location).await)?;
            }
        }
        Ok(())
    }

    async fn remove(&self, hash: &ContentHash) -> PortResult<()> {
        if_found(self.store.delete(&path(hash)).await).map(drop)
    }

    async fn held_bytes(&self) -> PortResult<u64> {
        if !self.holds_inputs {
            return Ok(0);
        }
        self.objects().try_fold(0, |sum, object| std::future::ready(Ok(sum + object.size))).await
    }

    async fn check(&self) -> PortResult<()> {
        if lock(&self.probed_at).is_some_and(|at| at.elapsed() < PROBE_LASTS) {
            return Ok(());
        }
        let probe = Path::from(PROBE);
        let written = tokio::time::timeout(PROBE_TIMEOUT, self.store.put(&probe, "1".into())).await;
        written.map_err(|_| failed("it does not take a write in time"))?.map_err(failed)?;
        *lock(&self.probed_at) = Some(Instant::now());
        Ok(())
    }
}
