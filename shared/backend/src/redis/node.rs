//! The connection to a single Redis server, which follows a failover.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use redis::aio::{ConnectionManager, ConnectionManagerConfig};
use redis::{Client, RedisError, RedisResult};

use crate::local::lock;

/// The least time between two new connections.
const PAUSE: Duration = Duration::from_millis(500);

pub(crate) struct Node {
    client: Client,
    config: ConnectionManagerConfig,
    current: Mutex<ConnectionManager>,
    reconnecting: Arc<tokio::sync::Mutex<()>>,
}

impl Node {
    pub(super) async fn connect(client: Client, timeout: Duration) -> RedisResult<Self> {
        // Callers retry, so a reconnect fails fast rather than holding them up.
        let config = ConnectionManagerConfig::new().set_number_of_retries(0);
        let config =
            config.set_response_timeout(Some(timeout)).set_connection_timeout(Some(timeout));
        let current = ConnectionManager::new_with_config(client.clone(), config.clone()).await?;
        Ok(Self { client, config, current: Mutex::new(current), reconnecting: Arc::default() })
    }

    pub(super) fn connection(&self) -> ConnectionManager {
        lock(&self.current).clone()
    }

    /// The client library keeps a connection to a demoted or silent server, though the address may now lead to another.
    pub(super) fn reconnect_after(self: &Arc<Self>, error: &RedisError) {
        if !error.is_timeout() && !matches!(error.code(), Some("READONLY" | "MASTERDOWN")) {
            return;
        }
        let Ok(only_attempt) = self.reconnecting.clone().try_lock_owned() else { return };
        let node = self.clone();
        tokio::spawn(async move {
            let (client, config) = (node.client.clone(), node.config.clone());
            match ConnectionManager::new_with_config(client, config).await {
                Ok(connection) => *lock(&node.current) = connection,
                Err(error) => tracing::debug!(%error, "cannot connect to Redis again"),
            }
            tokio::time::sleep(PAUSE).await;
            drop(only_attempt);
        });
    }
}
