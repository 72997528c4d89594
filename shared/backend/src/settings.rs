//! Where the servers are, and how long they keep things.

use std::path::PathBuf;

use questline_core::seconds::Seconds;
use serde::{Deserialize, Serialize};

use crate::Secret;

const DAY: u32 = 86_400;

#[derive(Debug, Clone, Copy)]
pub struct Cluster<'a> {
    pub nats: &'a NatsSettings,
    pub redis: &'a RedisSettings,
    pub s3: &'a S3Settings,
    pub retention: &'a Retention,
    /// How long a message may go unanswered before it is delivered again.
    pub ack_wait: Seconds,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NatsSettings {
    /// One URL or several, joined by commas. `USER:PASSWORD@` or `TOKEN@` signs in, and `tls://` requires TLS.
    pub url: Secret,
    pub credentials_file: Option<PathBuf>,
    pub ca_file: Option<PathBuf>,
    /// Copies of each stream: 3 on a NATS cluster.
    pub replicas: usize,
}

impl Default for NatsSettings {
    fn default() -> Self {
        Self {
            url: "nats://127.0.0.1:4222".to_owned().into(),
            credentials_file: None,
            ca_file: None,
            replicas: 1,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RedisSettings {
    /// `rediss://` requires TLS. Any one node of a Redis Cluster will do.
    pub url: Secret,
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
    pub bucket: Option<String>,
    pub endpoint: Option<String>,
    pub region: Option<String>,
    pub access_key_id: Option<String>,
    pub secret_access_key: Option<Secret>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Retention {
    /// From a run's end.
    pub runs_seconds: Seconds,
    /// Inputs, large outputs and the step cache. Keep it above `runs_seconds`.
    pub blobs_seconds: Seconds,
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
