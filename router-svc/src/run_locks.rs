//! Spares one router from racing itself on a run. Correctness rests on the store's compare-and-set alone.

use std::hash::{BuildHasher, RandomState};

use questline_core::id::RunId;
use tokio::sync::{Mutex, MutexGuard};

const LOCKS: usize = 4096;

/// A fixed set of locks, which runs share by the hash of their id.
pub(crate) struct RunLocks {
    hasher: RandomState,
    locks: Vec<Mutex<()>>,
}

impl Default for RunLocks {
    fn default() -> Self {
        Self { hasher: RandomState::new(), locks: (0..LOCKS).map(|_| Mutex::new(())).collect() }
    }
}

impl RunLocks {
    pub(crate) async fn lock(&self, id: &RunId) -> MutexGuard<'_, ()> {
        let index = self.hasher.hash_one(id) as usize % LOCKS;
        self.locks[index].lock().await
    }
}
