//! Small shared values.

use std::time::Duration;

use async_trait::async_trait;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{PortError, PortResult};
use crate::message::encode;

/// Named values that services share: knowledge, crawl state, locks. A key holds letters, digits and hyphens.
#[async_trait]
pub trait KeyValueStore: Send + Sync {
    /// `None` when the key holds nothing.
    async fn get(&self, key: &str) -> PortResult<Option<Vec<u8>>>;

    /// With no lifetime it is kept for good.
    async fn put(&self, key: &str, value: &[u8], lifetime: Option<Duration>) -> PortResult<()>;

    /// Stores `value` for good, only if the key still holds `expected`.
    async fn swap(&self, key: &str, expected: Option<&[u8]>, value: &[u8]) -> PortResult<bool>;
}

fn parse<T: DeserializeOwned + Default>(key: &str, stored: Option<&[u8]>) -> PortResult<T> {
    let parsed = stored.map(serde_json::from_slice).transpose();
    Ok(parsed
        .map_err(|error| PortError::new("stored state", format!("{key}: {error}")))?
        .unwrap_or_default())
}

impl dyn KeyValueStore + '_ {
    /// A JSON value, or its default.
    pub async fn read<T: DeserializeOwned + Default>(&self, key: &str) -> PortResult<T> {
        parse(key, self.get(key).await?.as_deref())
    }

    /// Changes a JSON value atomically. `change` is called again if another writer gets in first.
    pub async fn update<T, R>(
        &self,
        key: &str,
        mut change: impl FnMut(&mut T) -> R,
    ) -> PortResult<R>
    where
        T: Serialize + DeserializeOwned + Default,
    {
        loop {
            let stored = self.get(key).await?;
            let mut value = parse(key, stored.as_deref())?;
            let result = change(&mut value);
            let changed = encode(&value);
            if stored.as_ref() == Some(&changed)
                || self.swap(key, stored.as_deref(), &changed).await?
            {
                return Ok(result);
            }
        }
    }
}
