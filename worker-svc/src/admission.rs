//! Which steps may run side by side on one worker.

use questline_core::message::StepMessage;
use tokio::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard, Semaphore, SemaphorePermit};

const KIB: u64 = 1024;

pub(crate) struct Admission {
    input_kib: Semaphore,
    max_input_kib: u32,
    /// A step that runs alone holds the write lock, and every other step a read lock.
    exclusive: RwLock<()>,
}

/// Held while a step runs.
pub(crate) enum Permit<'a> {
    Shared { _lock: RwLockReadGuard<'a, ()>, _input: Option<SemaphorePermit<'a>> },
    Alone { _lock: RwLockWriteGuard<'a, ()> },
}

impl Admission {
    pub(crate) fn new(max_input_bytes: u64) -> Self {
        let max_input_kib = u32::try_from(max_input_bytes / KIB).unwrap_or(u32::MAX).max(1);
        Self {
            input_kib: Semaphore::new(max_input_kib as usize),
            max_input_kib,
            exclusive: RwLock::new(()),
        }
    }

    /// Waits for room. `None` when another step has the worker to itself: hand the message back.
    pub(crate) async fn admit(&self, message: &StepMessage) -> Option<Permit<'_>> {
        if message.alone {
            return Some(Permit::Alone { _lock: self.exclusive.write().await });
        }
        let _input = match message.input_bytes.div_ceil(KIB).min(self.max_input_kib.into()) {
            0 => None,
            kib => self.input_kib.acquire_many(kib as u32).await.ok(),
        };
        Some(Permit::Shared { _lock: self.exclusive.try_read().ok()?, _input })
    }

    /// Waits until no step runs alone or is about to.
    pub(crate) async fn until_shared(&self) {
        drop(self.exclusive.read().await);
    }
}
