//! Which steps may run side by side on one worker.

use questline_core::message::StepMessage;
use tokio::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard, Semaphore, SemaphorePermit};

const KIB: u64 = 1024;

pub(crate) struct Admission {
    input_kib: Semaphore,
    max_input_kib: u32,
    /// Written by a step that runs alone, and read by all others.
    floor: RwLock<()>,
}

/// Held while a step runs.
pub(crate) enum Pass<'a> {
    Shared { _floor: RwLockReadGuard<'a, ()>, _input: Option<SemaphorePermit<'a>> },
    Alone { _floor: RwLockWriteGuard<'a, ()> },
}

impl Admission {
    pub(crate) fn new(max_input_bytes: u64) -> Self {
        let max_input_kib = u32::try_from(max_input_bytes / KIB).unwrap_or(u32::MAX).max(1);
        Self {
            input_kib: Semaphore::new(max_input_kib as usize),
            max_input_kib,
            floor: RwLock::new(()),
        }
    }

    /// Waits for room. `None` when another step has the worker to itself: hand the message back.
    pub(crate) async fn admit(&self, message: &StepMessage) -> Option<Pass<'_>> {
        if message.alone {
            return Some(Pass::Alone { _floor: self.floor.write().await });
        }
        let _input = match message.input_bytes.div_ceil(KIB).min(self.max_input_kib.into()) {
            0 => None,
            kib => self.input_kib.acquire_many(kib as u32).await.ok(),
        };
        Some(Pass::Shared { _floor: self.floor.try_read().ok()?, _input })
    }

    /// Waits until no step runs alone or is about to.
    pub(crate) async fn until_shared(&self) {
        drop(self.floor.read().await);
    }
}
