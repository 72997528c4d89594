//! A connection to one Redis server or to a Redis Cluster.

use std::sync::Arc;
use std::time::Duration;

use futures::future::try_join_all;
use questline_core::id::RunId;
use questline_core::port::{PortError, PortResult};
use redis::cluster::ClusterClient;
use redis::cluster_async::ClusterConnection;
use redis::{
    Client, Cmd, ErrorKind, FromRedisValue, InfoDict, RedisError, ScriptInvocation, TlsCertificates,
};

use super::node::Node;
use crate::settings::RedisSettings;
use crate::startup::ConnectError;

/// A call that times out may still take effect. After a silent failover a run waits this long at its router, and again at its worker.
const TIMEOUT: Duration = Duration::from_secs(4);

pub(super) fn failed(error: impl std::fmt::Display) -> PortError {
    PortError::new("Redis", error)
}

pub(super) async fn each_shard<T, Call: Future<Output = PortResult<T>>>(
    call: impl Fn(usize) -> Call,
) -> PortResult<Vec<T>> {
    try_join_all((0..RunId::SHARDS).map(call)).await
}

#[derive(Clone)]
pub(crate) enum Redis {
    Single(Arc<Node>),
    Cluster(Arc<ClusterConnection>),
}

/// The ports for runs, leases and key-value pairs. Each has a file of its own.
pub(crate) struct RedisStore {
    pub(super) redis: Redis,
}

impl RedisStore {
    pub(crate) fn new(redis: Redis) -> Self {
        Self { redis }
    }
}

impl Redis {
    pub(crate) async fn connect(settings: &RedisSettings) -> Result<Self, ConnectError> {
        let url = &settings.url;
        let cannot_connect = |error| connect_error(settings, error);
        let certificates = certificates(settings)?;
        let client = match certificates.clone() {
            Some(certificates) => Client::build_with_tls(url.expose(), certificates),
            None => Client::open(url.expose()),
        };
        let client = client.map_err(|error| {
            unusable(format!("cannot use {url}; expected redis://HOST:6379 ({error})"))
        })?;
        let node = Node::connect(client, TIMEOUT).await.map_err(cannot_connect)?;
        let info: InfoDict =
            redis::cmd("INFO").query_async(&mut node.connection()).await.map_err(cannot_connect)?;
        // Redis reports AOF as off while it reads the file.
        if info.get("loading") == Some(1) {
            return Err(still_loading());
        }
        for risk in durability_risks(&info) {
            if settings.require_durable {
                return Err(unusable(risk.to_owned()));
            }
            tracing::warn!("Redis {risk}");
        }
        if info.get("cluster_enabled") != Some(1) {
            return Ok(Self::Single(Arc::new(node)));
        }
        let mut cluster = ClusterClient::builder([url.expose()])
            .response_timeout(TIMEOUT)
            .connection_timeout(TIMEOUT);
        if let Some(certificates) = certificates {
            cluster = cluster.certs(certificates);
        }
        let cluster = cluster.build().map_err(cannot_connect)?;
        let cluster = cluster.get_async_connection().await.map_err(cannot_connect)?;
        Ok(Self::Cluster(Arc::new(cluster)))
    }

    pub(super) async fn query<T: FromRedisValue>(&self, command: &Cmd) -> PortResult<T> {
        match self {
            Self::Single(node) => command.query_async(&mut node.connection()).await,
            Self::Cluster(cluster) => {
                command.query_async(&mut ClusterConnection::clone(cluster)).await
            }
        }
        .map_err(|error| self.refused(&error))
    }

    pub(super) async fn invoke<T: FromRedisValue>(
        &self,
        script: &ScriptInvocation<'_>,
    ) -> PortResult<T> {
        match self {
            Self::Single(node) => script.invoke_async(&mut node.connection()).await,
            Self::Cluster(cluster) => {
                script.invoke_async(&mut ClusterConnection::clone(cluster)).await
            }
        }
        .map_err(|error| self.refused(&error))
    }

    /// The client of a Redis Cluster follows a failover by itself.
    fn refused(&self, error: &RedisError) -> PortError {
        if let Self::Single(node) = self {
            node.reconnect_after(error);
        }
        match error.code() {
            Some("OOM") => {
                PortError::full("Redis", "its memory is full; delete data or raise its maxmemory")
            }
            _ => failed(error),
        }
    }
}

fn unusable(problem: String) -> ConnectError {
    ConnectError::Unusable(failed(problem))
}

fn still_loading() -> ConnectError {
    ConnectError::Loading(failed("it is loading its data"))
}

fn connect_error(settings: &RedisSettings, error: RedisError) -> ConnectError {
    let problem = format!("cannot connect to {}: {error}", settings.url);
    if error.code() == Some("LOADING") {
        return still_loading();
    }
    if error.kind() == ErrorKind::AuthenticationFailed || error.code() == Some("NOAUTH") {
        return unusable(problem);
    }
    ConnectError::Unreachable(failed(problem))
}

fn certificates(settings: &RedisSettings) -> Result<Option<TlsCertificates>, ConnectError> {
    let Some(path) = &settings.ca_file else { return Ok(None) };
    let root = std::fs::read(path)
        .map_err(|error| unusable(format!("cannot read redis.ca_file: {error}")))?;
    Ok(Some(TlsCertificates { client_tls: None, root_cert: Some(root) }))
}

fn durability_risks(info: &InfoDict) -> Vec<&'static str> {
    let mut risks = Vec::new();
    if info.get("aof_enabled") != Some(1) {
        risks.push("keeps no AOF, so a crash would lose runs; set `appendonly yes`");
    }
    if info.get::<String>("maxmemory_policy").as_deref() != Some("noeviction") {
        risks.push("may evict runs when it is full; set `maxmemory-policy noeviction`");
    }
    risks
}

/// Starts a call of the Lua script of this name. With `even_when_full`, it follows `shared.lua`.
macro_rules! script {
    (source $source:expr) => {{
        static SCRIPT: std::sync::LazyLock<redis::Script> =
            std::sync::LazyLock::new(|| redis::Script::new($source));
        SCRIPT.prepare_invoke()
    }};
    (even_when_full $name:literal) => {
        script!(source concat!(
            include_str!("scripts/shared.lua"),
            include_str!(concat!("scripts/", $name, ".lua"))
        ))
    };
    ($name:literal) => {
        script!(source include_str!(concat!("scripts/", $name, ".lua")))
    };
}
pub(super) use script;
