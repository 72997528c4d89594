//! Whether the stores have room for new work.

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Mutex, PoisonError};

use questline_core::port::{PortResult, Room};

use crate::Router;

/// About what a finished audit leaves in the store of runs.
const BYTES_A_RUN: u64 = 32 << 10;
/// Accepted runs may, once they have all finished, fill the store of runs to this share.
const PLANNED_PERCENT: u64 = 95;

/// What was last measured.
#[derive(Default)]
pub(crate) struct Storage {
    rooms: Mutex<Vec<Room>>,
    /// How many more runs the store of runs can finish.
    runs_left: AtomicI64,
}

impl Storage {
    pub(crate) fn rooms(&self) -> Vec<Room> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Fails, with the cause, while any store is too full for new work.
    pub(crate) fn check(&self) -> PortResult<()> {
        let rooms = self.rooms.lock().unwrap_or_else(PoisonError::into_inner);
        rooms.iter().find_map(Room::refusal).map_or(Ok(()), Err)
    }
}

impl Router {
    /// Whether it can take new work, or why not.
    pub async fn readiness(&self) -> PortResult<()> {
        self.storage.check()?;
        self.ports.check().await
    }

    pub(crate) async fn measure_storage(&self) -> PortResult<()> {
        let rooms = self.ports.rooms().await;
        *self.storage.rooms.lock().unwrap_or_else(PoisonError::into_inner) = rooms;
        self.storage.runs_left.store(0, Ordering::Relaxed);
        self.storage.check()
    }

    /// Sets room aside for one more run to finish in. A burst between two measurements could otherwise fill the store.
    pub(crate) async fn reserve_room(&self) -> PortResult<bool> {
        let runs_left = &self.storage.runs_left;
        if runs_left.fetch_sub(1, Ordering::Relaxed) > 0 {
            return Ok(true);
        }
        let left = match self.ports.runs.room().await? {
            Some(room @ Room { limit_bytes: Some(limit), .. }) => {
                room.refusal().map_or(Ok(()), Err)?;
                let free = (limit / 100 * PLANNED_PERCENT).saturating_sub(room.used_bytes);
                (free / BYTES_A_RUN).max(1) as i64 - self.count_active().await? as i64
            }
            _ => i64::MAX,
        };
        runs_left.store(left - 1, Ordering::Relaxed);
        Ok(left > 0)
    }
}
