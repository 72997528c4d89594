//! Wakes the requests that wait for a run's end.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use questline_core::id::RunId;
use tokio::sync::watch;
use tokio::time::Instant;

#[derive(Default)]
pub(crate) struct Waiters {
    by_run: Mutex<HashMap<RunId, watch::Sender<()>>>,
}

pub(crate) struct Waiter<'a> {
    waiters: &'a Waiters,
    id: &'a RunId,
    ended: watch::Receiver<()>,
}

impl Waiters {
    fn table(&self) -> MutexGuard<'_, HashMap<RunId, watch::Sender<()>>> {
        self.by_run.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn watch<'a>(&'a self, id: &'a RunId) -> Waiter<'a> {
        Waiter { waiters: self, id, ended: self.table().entry(id.clone()).or_default().subscribe() }
    }

    pub(crate) fn wake(&self, id: &RunId) {
        if let Some(ended) = self.table().get(id) {
            ended.send_replace(());
        }
    }
}

impl Waiter<'_> {
    /// Returns at the run's end or at `limit`, whichever is first.
    pub(crate) async fn until(&mut self, limit: Instant) {
        let _ = tokio::time::timeout_at(limit, self.ended.changed()).await;
    }
}

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        let mut table = self.waiters.table();
        if table.get(self.id).is_some_and(|ended| ended.receiver_count() == 1) {
            table.remove(self.id);
        }
    }
}
