//! Connecting to a cluster's servers.

use std::sync::Arc;

use questline_core::port::{Blobs, Bus, KeyValueStore, PortResult, Ports};

use crate::disk::Disk;
use crate::folder::Folder;
use crate::layered::Layered;
use crate::settings::{Cluster, RedisSettings};
use crate::startup::{use_ring, with_retries};
use crate::{kept, nats, redis, s3};

/// The ports on real servers.
pub async fn connect(cluster: Cluster<'_>) -> PortResult<Ports> {
    use_ring();
    let (bus, redis) = tokio::try_join!(
        with_retries(|| nats::NatsBus::connect(cluster)),
        with_retries(|| redis::Redis::connect(cluster.redis))
    )?;
    let kept_for = cluster.retention.blobs_seconds.duration();
    let redis_blobs = Arc::new(redis::RedisBlobs::new(redis.clone(), kept_for));
    let (inputs, outputs) = blob_stores(cluster, Arc::new(bus.blobs()), redis_blobs.clone())?;
    let store = Arc::new(redis::RedisStore::new(redis));
    Ok(Ports {
        bus: Arc::new(bus),
        runs: store.clone(),
        leases: store.clone(),
        key_values: store.clone(),
        tables: store.clone(),
        kept: kept::on_cluster(cluster, store)?,
        inputs,
        outputs,
        cache: redis_blobs,
    })
}

/// Lays the folder over the servers, and the bucket over both, so that turning one on hides nothing.
fn blob_stores(
    cluster: Cluster,
    mut inputs: Arc<dyn Blobs>,
    mut outputs: Arc<dyn Blobs>,
) -> PortResult<(Arc<dyn Blobs>, Arc<dyn Blobs>)> {
    let mut layers: Vec<[Arc<dyn Blobs>; 2]> = Vec::new();
    if let Some(root) = &cluster.blobs.folder {
        let disk = Arc::new(Disk::of_blob_folder(root, cluster.blobs));
        let kept_for = cluster.retention.blobs_seconds.duration();
        layers.push([
            Arc::new(Folder::of_inputs(&disk, kept_for)),
            Arc::new(Folder::of_outputs(&disk, "outputs", kept_for)),
        ]);
    }
    if let Some([inputs, outputs]) = s3::S3Blobs::open(cluster.s3, cluster.retention)? {
        layers.push([Arc::new(inputs), Arc::new(outputs)]);
    }
    for [for_inputs, for_outputs] in layers {
        inputs = Arc::new(Layered { current: for_inputs, earlier: inputs, reuses_earlier: true });
        outputs =
            Arc::new(Layered { current: for_outputs, earlier: outputs, reuses_earlier: false });
    }
    Ok((inputs, outputs))
}

/// The key-value store alone, for the knowledge base and the crawler.
pub async fn connect_key_values(settings: &RedisSettings) -> PortResult<Arc<dyn KeyValueStore>> {
    use_ring();
    let redis = with_retries(|| redis::Redis::connect(settings)).await?;
    Ok(Arc::new(redis::RedisStore::new(redis)))
}

/// The bus alone, for following events.
pub async fn connect_bus(cluster: Cluster<'_>) -> PortResult<Arc<dyn Bus>> {
    use_ring();
    Ok(Arc::new(with_retries(|| nats::NatsBus::connect(cluster)).await?))
}
