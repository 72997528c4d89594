//! Leases that let one replica at a time crawl a source, or call a host.

use std::time::Duration;

use questline_core::id::ContentHash;
use questline_core::port::{KeyValueStore, PortResult};
use questline_core::{Timestamp, now};
use serde::{Deserialize, Serialize};

/// How long a silent holder keeps its lease.
const LENGTH: Duration = Duration::from_secs(15);

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    holder: Option<u64>,
    /// When the next lease may start.
    until: Timestamp,
}

pub(crate) enum NotFree {
    /// Another replica has it.
    Held,
    /// Nobody holds it, and nobody may for this long.
    Paused(Duration),
}

pub(crate) struct Lease<'a> {
    key_values: &'a dyn KeyValueStore,
    key: String,
    token: u64,
}

/// A key of fixed length and safe letters, for any name.
pub(crate) fn key(kind: &str, name: &str) -> String {
    format!("crawl-{kind}-{:.24}", ContentHash::of(name.as_bytes()))
}

fn after(pause: Duration) -> Timestamp {
    now().saturating_add(pause.as_millis().try_into().unwrap_or(u64::MAX)).saturating_add(1)
}

impl<'a> Lease<'a> {
    pub(crate) async fn take(
        key_values: &'a dyn KeyValueStore,
        key: String,
    ) -> PortResult<Result<Self, NotFree>> {
        let token = rand::random();
        let take = |stored: &mut Stored| match stored.until.saturating_sub(now()) {
            0 => {
                *stored = Stored { holder: Some(token), until: after(LENGTH) };
                Ok(())
            }
            _ if stored.holder.is_some() => Err(NotFree::Held),
            left => Err(NotFree::Paused(Duration::from_millis(left))),
        };
        Ok(key_values.update(&key, take).await?.map(|()| Self { key_values, key, token }))
    }

    /// Renews the lease while the work lasts. `None` when the lease was lost, and the work dropped.
    pub(crate) async fn hold<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let renew = async {
            tokio::time::sleep(LENGTH / 3).await;
            while self.set(Some(self.token), LENGTH).await == Ok(true) {
                tokio::time::sleep(LENGTH / 3).await;
            }
        };
        tokio::select! {
            done = work => Some(done),
            () = renew => None,
        }
    }

    /// The next lease may start after `pause`.
    pub(crate) async fn release(self, pause: Duration) -> PortResult<()> {
        self.set(None, pause).await.map(drop)
    }

    async fn set(&self, holder: Option<u64>, length: Duration) -> PortResult<bool> {
        let set = |stored: &mut Stored| {
            let is_own = stored.holder == Some(self.token);
            if is_own {
                *stored =
                    Stored { holder, until: if length.is_zero() { 0 } else { after(length) } };
            }
            is_own
        };
        self.key_values.update(&self.key, set).await
    }
}
