//! The thread that runs a skill: its progress, its cancellation, and whether it hangs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use questline_core::monitor::{Cancelled, Monitor};
use questline_core::port::Progress;
use tokio::task::JoinError;

use crate::Worker;

/// A thread that is still busy this long after it was cancelled counts as hung.
const TIME_TO_STOP: Duration = Duration::from_secs(5);
const STOP_POLL: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct SkillThread {
    is_cancelled: AtomicBool,
    is_busy: AtomicBool,
    /// The stage, how much of it is done, and its total.
    progress: Mutex<(&'static str, u64, u64)>,
}

impl Monitor for SkillThread {
    fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    fn advance(&self, stage: &'static str, done: u64, total: u64) -> Result<(), Cancelled> {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = (stage, done, total);
        self.check()
    }
}

impl SkillThread {
    pub(crate) fn progress(&self) -> Progress {
        let (stage, done, total) = *self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        Progress { stage: stage.to_owned(), done, total }
    }

    /// Runs `work` off the async threads.
    pub(crate) async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&SkillThread) -> T + Send + 'static,
    ) -> Result<T, JoinError> {
        struct Busy(Arc<SkillThread>);
        impl Drop for Busy {
            fn drop(&mut self) {
                self.0.is_busy.store(false, Ordering::Relaxed);
            }
        }
        self.is_busy.store(true, Ordering::Relaxed);
        let busy = Busy(self.clone());
        let on_thread = move || {
            let result = work(&busy.0);
            drop(busy);
            result
        };
        tokio::task::spawn_blocking(on_thread).await
    }

    pub(crate) fn cancel_on_drop<'a>(
        self: &'a Arc<Self>,
        worker: &'a Arc<Worker>,
    ) -> CancelOnDrop<'a> {
        CancelOnDrop { thread: self, worker }
    }
}

/// Cancels the work when the attempt ends, however it ends.
pub(crate) struct CancelOnDrop<'a> {
    thread: &'a Arc<SkillThread>,
    worker: &'a Arc<Worker>,
}

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.thread.is_cancelled.store(true, Ordering::Relaxed);
        if self.thread.is_busy.load(Ordering::Relaxed) {
            tokio::spawn(count_while_hung(self.thread.clone(), self.worker.clone()));
        }
    }
}

async fn count_while_hung(thread: Arc<SkillThread>, worker: Arc<Worker>) {
    tokio::time::sleep(TIME_TO_STOP).await;
    if !thread.is_busy.load(Ordering::Relaxed) {
        return;
    }
    let hung = worker.metrics.hung_steps.inc() + 1;
    tracing::error!(hung, "a step ignores cancellation and keeps its thread");
    if hung as usize >= worker.settings.max_hung_steps {
        worker.draining.cancel();
    }
    while thread.is_busy.load(Ordering::Relaxed) {
        tokio::time::sleep(STOP_POLL).await;
    }
    worker.metrics.hung_steps.dec();
}
