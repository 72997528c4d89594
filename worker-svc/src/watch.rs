//! The line between an attempt and the thread that runs its skill.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use questline_core::monitor::{Cancelled, Monitor};
use questline_core::port::Progress;
use tokio::task::JoinError;

use crate::Worker;

/// A thread that is still busy this long after it was called off counts as hung.
const TIME_TO_STOP: Duration = Duration::from_secs(5);
const STOP_POLL: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct Watch {
    is_called_off: AtomicBool,
    is_busy: AtomicBool,
    progress: Mutex<(&'static str, u64, u64)>,
}

impl Monitor for Watch {
    fn check(&self) -> Result<(), Cancelled> {
        if self.is_called_off.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    fn advance(&self, stage: &'static str, done: u64, total: u64) -> Result<(), Cancelled> {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = (stage, done, total);
        self.check()
    }
}

impl Watch {
    pub(crate) fn progress(&self) -> Progress {
        let (stage, done, total) = *self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        Progress { stage: stage.to_owned(), done, total }
    }

    /// Runs `work` off the async threads.
    pub(crate) async fn on_thread<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Watch) -> T + Send + 'static,
    ) -> Result<T, JoinError> {
        struct Busy(Arc<Watch>);
        impl Drop for Busy {
            fn drop(&mut self) {
                self.0.is_busy.store(false, Ordering::Relaxed);
            }
        }
        self.is_busy.store(true, Ordering::Relaxed);
        let busy = Busy(self.clone());
        tokio::task::spawn_blocking(move || work(&{ busy }.0)).await
    }

    pub(crate) fn guard<'a>(self: &'a Arc<Self>, worker: &'a Arc<Worker>) -> CallOff<'a> {
        CallOff { watch: self, worker }
    }
}

/// Calls the work off when the attempt ends, however it ends.
pub(crate) struct CallOff<'a> {
    watch: &'a Arc<Watch>,
    worker: &'a Arc<Worker>,
}

impl Drop for CallOff<'_> {
    fn drop(&mut self) {
        self.watch.is_called_off.store(true, Ordering::Relaxed);
        if self.watch.is_busy.load(Ordering::Relaxed) {
            tokio::spawn(count_while_hung(self.watch.clone(), self.worker.clone()));
        }
    }
}

async fn count_while_hung(watch: Arc<Watch>, worker: Arc<Worker>) {
    tokio::time::sleep(TIME_TO_STOP).await;
    if !watch.is_busy.load(Ordering::Relaxed) {
        return;
    }
    let hung = worker.metrics.hung_steps.inc() + 1;
    tracing::error!(hung, "a step ignores cancellation and keeps its thread");
    if hung as usize >= worker.settings.max_hung_steps {
        worker.draining.cancel();
    }
    while watch.is_busy.load(Ordering::Relaxed) {
        tokio::time::sleep(STOP_POLL).await;
    }
    worker.metrics.hung_steps.dec();
}
