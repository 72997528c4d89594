//! Connecting to a cluster's servers.

use std::sync::Arc;

use questline_core::port::{Blobs, Bus, KeyValueStore, PortResult, Ports};

use crate::settings::{Cluster, RedisSettings};
use crate::startup::{use_ring, with_retries};
use crate::{nats, redis, s3};

/// The ports on real servers.
pub async fn connect(cluster: Cluster<'_>) -> PortResult<Ports> {
    use_ring();
    let (bus, redis) = tokio::try_join!(
        with_retries(|| nats::NatsBus::connect(cluster)),
        with_retries(|| redis::Redis::connect(cluster.redis))
    )?;
    let kept_for = cluster.retention.blobs_seconds.duration();
    let redis_blobs = Arc::new(redis::RedisBlobs::new(redis.clone(), kept_for));
    let (inputs, outputs): (Arc<dyn Blobs>, Arc<dyn Blobs>) =
        match s3::S3Blobs::open(cluster.s3, kept_for)? {
            Some(s3) => {
                let s3 = Arc::new(s3);
                (s3.clone(), s3)
            }
            None => (Arc::new(bus.blobs()), redis_blobs.clone()),
        };
    let store = Arc::new(redis::RedisStore::new(redis));
    Ok(Ports {
        bus: Arc::new(bus),
        runs: store.clone(),
        leases: store.clone(),
        key_values: store,
        inputs,
        outputs,
        cache: redis_blobs,
    })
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
