//! Turns that replicas take: at a source, and at a host.

use std::time::Duration;

use questline_core::id::ContentHash;
use questline_core::port::{KeyValueStore, PortResult};
use questline_core::{Timestamp, now};
use serde::{Deserialize, Serialize};

/// How long a silent holder keeps its turn.
const LEASE: Duration = Duration::from_secs(15);

#[derive(Default, Serialize, Deserialize)]
struct Holding {
    holder: Option<u64>,
    /// When the next turn may start.
    until: Timestamp,
}

pub(crate) enum Refusal {
    Held,
    /// Nobody holds it, and nobody may for this long.
    Resting(Duration),
}

pub(crate) struct Turn<'a> {
    key_values: &'a dyn KeyValueStore,
    key: String,
    token: u64,
}

/// A key-value store key for any name.
pub(crate) fn key(kind: &str, name: &str) -> String {
    format!("crawl-{kind}-{:.24}", ContentHash::of(name.as_bytes()))
}

fn after(pause: Duration) -> Timestamp {
    now().saturating_add(pause.as_millis().try_into().unwrap_or(u64::MAX)).saturating_add(1)
}

impl<'a> Turn<'a> {
    pub(crate) async fn take(
        key_values: &'a dyn KeyValueStore,
        key: String,
    ) -> PortResult<Result<Self, Refusal>> {
        let token = rand::random();
        let take = |holding: &mut Holding| match holding.until.saturating_sub(now()) {
            0 => {
                *holding = Holding { holder: Some(token), until: after(LEASE) };
                Ok(())
            }
            _ if holding.holder.is_some() => Err(Refusal::Held),
            left => Err(Refusal::Resting(Duration::from_millis(left))),
        };
        Ok(key_values.update(&key, take).await?.map(|()| Self { key_values, key, token }))
    }

    /// Renews the turn while the work lasts. `None` when the turn was lost, and the work dropped.
    pub(crate) async fn hold<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let renew = async {
            tokio::time::sleep(LEASE / 3).await;
            while self.set(Some(self.token), LEASE).await == Ok(true) {
                tokio::time::sleep(LEASE / 3).await;
            }
        };
        tokio::select! {
            done = work => Some(done),
            () = renew => None,
        }
    }

    /// The next turn may start after `rest`.
    pub(crate) async fn end(self, rest: Duration) -> PortResult<()> {
        self.set(None, rest).await.map(drop)
    }

    async fn set(&self, holder: Option<u64>, length: Duration) -> PortResult<bool> {
        let set = |holding: &mut Holding| {
            let is_own = holding.holder == Some(self.token);
            if is_own {
                *holding =
                    Holding { holder, until: if length.is_zero() { 0 } else { after(length) } };
            }
            is_own
        };
        self.key_values.update(&self.key, set).await
    }
}
