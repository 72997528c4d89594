//! Where the servers are, and how long they keep things.

use std::path::PathBuf;
use std::time::Duration;

use questline_core::seconds::Seconds;
use questline_core::secret::Secret;
use serde::{Deserialize, Serialize};

const DAY: u32 = 86_400;

/// All that is needed to reach a cluster's servers.
#[derive(Debug, Clone, Copy)]
pub struct Cluster<'a> {
    /// The bus, which also holds uploads unless a blob store does.
    pub nats: &'a NatsSettings,
    /// The store of runs.
    pub redis: &'a RedisSettings,
    /// Where blobs go, if a bucket is named.
    pub s3: &'a S3Settings,
    /// Where blobs go, if a folder is named and no bucket is.
    pub blobs: &'a BlobSettings,
    /// How long things are kept.
    pub retention: &'a Retention,
    /// How long a message may go unanswered before it is delivered again.
    pub ack_wait: Seconds,
}

/// The `nats` section of the settings.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NatsSettings {
    /// One URL or several, joined by commas. `USER:PASSWORD@` or `TOKEN@` signs in, and `tls://` requires TLS.
    pub url: Secret,
    /// A `.creds` file, with a user's JWT and seed.
    pub credentials_file: Option<PathBuf>,
    /// The certificate of the authority that signed the server's, in PEM.
    pub ca_file: Option<PathBuf>,
    /// Copies of each stream: 3 on a NATS cluster.
    pub replicas: usize,
    /// The most that all streams may hold between them, in one copy. 0 sets no limit.
    pub max_bytes: u64,
}

impl Default for NatsSettings {
    fn default() -> Self {
        Self {
            url: "nats://127.0.0.1:4222".to_owned().into(),
            credentials_file: None,
            ca_file: None,
            replicas: 1,
            max_bytes: 0,
        }
    }
}

/// The `redis` section of the settings.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RedisSettings {
    /// `rediss://` requires TLS. Any one node of a Redis Cluster will do.
    pub url: Secret,
    /// The certificate of the authority that signed the server's, in PEM.
    pub ca_file: Option<PathBuf>,
    /// Refuse to start, rather than warn, when Redis could lose runs.
    pub require_durable: bool,
}

impl Default for RedisSettings {
    fn default() -> Self {
        Self {
            url: "redis://127.0.0.1:6379".to_owned().into(),
            ca_file: None,
            require_durable: false,
        }
    }
}

/// With a bucket, all blobs live there. Credentials not given here come from the usual `AWS_*` variables.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct S3Settings {
    /// With none, S3 is not used.
    pub bucket: Option<String>,
    /// The address of a service other than AWS.
    pub endpoint: Option<String>,
    /// The bucket's region.
    pub region: Option<String>,
    /// Signs in, with `secret_access_key`.
    pub access_key_id: Option<String>,
    /// The secret that goes with `access_key_id`.
    pub secret_access_key: Option<Secret>,
}

/// The `blobs` section of the settings.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BlobSettings {
    /// A folder that every router and worker shares. Without a bucket, all blobs live there.
    pub folder: Option<PathBuf>,
    /// The space that is kept free there for running work. 0 means 512 MiB or a tenth of the disk, whichever is less.
    pub min_free_bytes: u64,
}

/// How long things are kept.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Retention {
    /// How long a run is kept, from its end.
    pub runs_seconds: Seconds,
    /// How long inputs, large outputs and the step cache are kept. Keep it above `runs_seconds`.
    pub blobs_seconds: Seconds,
    /// How long the bus keeps events.
    pub events_seconds: Seconds,
}

impl Default for Retention {
    fn default() -> Self {
        Self {
            runs_seconds: Seconds::new(2 * DAY),
            blobs_seconds: Seconds::new(3 * DAY),
            events_seconds: Seconds::new(DAY),
        }
    }
}

/// How long new runs may use an input whose age cannot be reset. The rest of its time is for those runs to read it.
pub(crate) fn input_offered_for(retention: Duration) -> Duration {
    retention - (retention / 4).min(Duration::from_secs(12 * 3600))
}
