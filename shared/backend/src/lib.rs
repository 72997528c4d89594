//! Questline's ports on NATS and Redis, and in one process.

mod local;
mod nats;
mod redis;
mod s3;

mod settings;
pub mod telemetry;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use local::Local;
use questline_core::port::{Blobs, Bus, PortResult, Ports};
pub use questline_core::secret::Secret;
pub use settings::{Cluster, NatsSettings, RedisSettings, Retention, S3Settings};

/// How long a service waits at its start for servers that are starting too.
const STARTUP_PATIENCE: Duration = Duration::from_secs(10);

/// Makes ring the TLS provider of every client. Call it before building one.
pub fn use_ring() {
    // An error means that the process already chose one.
    #[allow(deprecated)]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// The ports on real servers.
pub async fn connect(cluster: Cluster<'_>) -> PortResult<Ports> {
    use_ring();
    let (bus, redis) = tokio::try_join!(
        patiently(|| nats::NatsBus::connect(cluster)),
        patiently(|| redis::Redis::connect(cluster.redis))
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
pub async fn connect_key_values(
    settings: &RedisSettings,
) -> PortResult<Arc<dyn questline_core::port::KeyValueStore>> {
    use_ring();
    Ok(Arc::new(redis::RedisStore::new(patiently(|| redis::Redis::connect(settings)).await?)))
}

/// The bus alone, for following events.
pub async fn connect_bus(cluster: Cluster<'_>) -> PortResult<Arc<dyn Bus>> {
    use_ring();
    Ok(Arc::new(patiently(|| nats::NatsBus::connect(cluster)).await?))
}

enum ConnectError {
    Unreachable(questline_core::port::PortError),
    Unusable(questline_core::port::PortError),
}

async fn patiently<T, Attempt: Future<Output = Result<T, ConnectError>>>(
    attempt: impl Fn() -> Attempt,
) -> PortResult<T> {
    let started = Instant::now();
    loop {
        match attempt().await {
            Ok(connected) => return Ok(connected),
            Err(ConnectError::Unreachable(error)) if started.elapsed() < STARTUP_PATIENCE => {
                tracing::debug!(%error, "waiting for a server");
                tokio::time::sleep(Duration::from_millis(200)).await;
            }
            Err(ConnectError::Unreachable(error) | ConnectError::Unusable(error)) => {
                return Err(error);
            }
        }
    }
}
