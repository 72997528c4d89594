//! Which steps may run side by side on one worker.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use questline_core::message::StepMessage;
use tokio::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard, Semaphore, SemaphorePermit};

const KIB: u64 = 1024;
/// A step that must run alone may keep a worker from new steps for the time that it has waited, divided by this.
const PATIENCE_DIVISOR: u32 = 4;

pub(crate) struct Admission {
    input_kib: Semaphore,
    max_input_kib: u32,
    /// A step that runs alone holds the write lock, and every other step a read lock.
    exclusive: RwLock<()>,
    /// When each running step started, oldest first.
    starts: Mutex<Vec<Instant>>,
}

/// Held while a step runs.
pub(crate) struct Permit<'a> {
    admission: &'a Admission,
    started: Instant,
    input: Option<SemaphorePermit<'a>>,
    hold: Hold<'a>,
}

enum Hold<'a> {
    Shared { _lock: RwLockReadGuard<'a, ()> },
    Alone { _lock: RwLockWriteGuard<'a, ()> },
}

impl Admission {
    pub(crate) fn new(max_input_bytes: u64) -> Self {
        let max_input_kib = u32::try_from(max_input_bytes / KIB).unwrap_or(u32::MAX).max(1);
        Self {
            input_kib: Semaphore::new(max_input_kib as usize),
            max_input_kib,
            exclusive: RwLock::new(()),
            starts: Mutex::default(),
        }
    }

    fn starts(&self) -> MutexGuard<'_, Vec<Instant>> {
        self.starts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for room. `None` when the step and another cannot share the worker: hand the message back.
    pub(crate) async fn admit(&self, message: &StepMessage) -> Option<Permit<'_>> {
        let (input, hold) = if message.alone {
            (None, Hold::Alone { _lock: self.whole_worker(message).await? })
        } else {
            let input = self.room_for(message.input_bytes).await;
            (input, Hold::Shared { _lock: self.exclusive.try_read().ok()? })
        };
        let started = Instant::now();
        self.starts().push(started);
        Some(Permit { admission: self, started, input, hold })
    }

    /// A free worker takes the step at once. A busy one waits for its steps only if all of them are young, and only briefly.
    ///
    /// Both limits grow as the step waits, so it runs in the end even where no worker is ever free.
    async fn whole_worker(&self, message: &StepMessage) -> Option<RwLockWriteGuard<'_, ()>> {
        if let Ok(lock) = self.exclusive.try_write() {
            return Some(lock);
        }
        let waited = Duration::from_millis(questline_core::now().saturating_sub(message.sent_at));
        let patience = waited / PATIENCE_DIVISOR;
        if self.starts().first().is_some_and(|oldest| oldest.elapsed() >= patience) {
            return None;
        }
        tokio::time::timeout(patience, self.exclusive.write()).await.ok()
    }

    fn kib_of(&self, bytes: u64) -> u32 {
        bytes.div_ceil(KIB).min(self.max_input_kib.into()) as u32
    }

    async fn room_for(&self, bytes: u64) -> Option<SemaphorePermit<'_>> {
        match self.kib_of(bytes) {
            0 => None,
            kib => self.input_kib.acquire_many(kib).await.ok(),
        }
    }

    /// Waits until no step runs alone or is about to.
    pub(crate) async fn until_shared(&self) {
        drop(self.exclusive.read().await);
    }
}

impl Permit<'_> {
    /// Waits until there is room for an input that turned out to be this large.
    pub(crate) async fn grow_to(&mut self, bytes: u64) {
        let held = self.input.as_ref().map_or(0, SemaphorePermit::num_permits);
        let is_shared = matches!(self.hold, Hold::Shared { .. });
        if is_shared && self.admission.kib_of(bytes) as usize > held {
            // Two steps that each kept their part while they waited for more would wait for ever.
            self.input = None;
            self.input = self.admission.room_for(bytes).await;
        }
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        let mut starts = self.admission.starts();
        if let Some(own) = starts.iter().position(|&start| start == self.started) {
            starts.remove(own);
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;
    use questline_core::id::{RunId, SkillId, Traceparent};

    use super::*;

    fn step(input_bytes: u64, alone: bool, waited_ms: u64) -> StepMessage {
        StepMessage {
            format: 1,
            run_id: RunId::for_key("run", None),
            skill: SkillId::new("pack", "skill").unwrap(),
            step: 0,
            dispatch: 1,
            resends: 0,
            needs: Vec::new(),
            input_bytes,
            alone,
            sent_at: questline_core::now() - waited_ms,
            traceparent: Traceparent::new(1, 1),
        }
    }

    #[tokio::test]
    async fn small_files_that_unpack_large_take_turns() {
        let admission = Admission::new(100 * KIB);
        let mut first = admission.admit(&step(40 * KIB, false, 0)).await.unwrap();
        let mut second = admission.admit(&step(40 * KIB, false, 0)).await.unwrap();
        let mut first_grows = Box::pin(first.grow_to(70 * KIB));
        assert!((&mut first_grows).now_or_never().is_none());
        let mut second_grows = Box::pin(second.grow_to(900 * KIB));
        assert!((&mut second_grows).now_or_never().is_none());
        first_grows.await;
        assert!((&mut second_grows).now_or_never().is_none());
        drop(first);
        second_grows.await;
    }

    #[tokio::test]
    async fn a_step_that_runs_alone_is_handed_back_until_it_has_waited_long() {
        let admission = Admission::new(KIB);
        let running = admission.admit(&step(0, false, 0)).await.unwrap();
        tokio::time::sleep(Duration::from_millis(50)).await;
        assert!(admission.admit(&step(0, true, 0)).await.is_none());
        assert!(admission.admit(&step(0, false, 0)).await.is_some());

        let starved = step(0, true, 3_600_000);
        let mut waits = Box::pin(admission.admit(&starved));
        assert!((&mut waits).now_or_never().is_none());
        assert!(admission.admit(&step(0, false, 0)).await.is_none());
        drop(running);
        assert!(waits.await.is_some());
    }
}
