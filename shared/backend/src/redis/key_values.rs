//! The key-value store, as plain Redis strings.

use std::time::Duration;

use async_trait::async_trait;
use questline_core::port::{KeyValueStore, PortResult};

use super::connection::{RedisStore, script};
use super::keys;

#[async_trait]
impl KeyValueStore for RedisStore {
    async fn get(&self, key: &str) -> PortResult<Option<Vec<u8>>> {
        self.redis.query(redis::cmd("GET").arg(keys::key_values(key))).await
    }

    async fn put(&self, key: &str, value: &[u8], lifetime: Option<Duration>) -> PortResult<()> {
        let expiry = lifetime.map(|lifetime| ("PX", lifetime.as_millis().max(1) as u64));
        self.redis.query(redis::cmd("SET").arg(keys::key_values(key)).arg(value).arg(expiry)).await
    }

    async fn swap(&self, key: &str, expected: Option<&[u8]>, value: &[u8]) -> PortResult<bool> {
        self.redis.invoke(script!("swap").key(keys::key_values(key)).arg(value).arg(expected)).await
    }
}
