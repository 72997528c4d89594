//! A size-bounded cache that makes each value once, however many steps ask at the same time.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use questline_core::id::ContentHash;
use questline_core::monitor::Monitor;
use questline_core::outcome::Failure;

const CHECK_EVERY: Duration = Duration::from_millis(100);

pub(super) struct MemoryCache {
    bound: u64,
    state: Mutex<State>,
    finished: Condvar,
}

#[derive(Default)]
struct State {
    /// Least recently used first, each with its size.
    kept: VecDeque<(ContentHash, Arc<dyn Any + Send + Sync>, u64)>,
    being_made: Vec<ContentHash>,
}

/// Frees its key when dropped, so that a failure or a panic leaves nobody waiting.
struct MakingGuard<'a>(&'a MemoryCache, &'a ContentHash);

impl Drop for MakingGuard<'_> {
    fn drop(&mut self) {
        self.0.state().being_made.retain(|key| key != self.1);
        self.0.finished.notify_all();
    }
}

impl MemoryCache {
    pub(super) fn new(bound: u64) -> Self {
        Self { bound, state: Mutex::default(), finished: Condvar::new() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `make` gives the value and its size in bytes.
    pub(super) fn get_or_make<T: Any + Send + Sync>(
        &self,
        key: &ContentHash,
        monitor: &dyn Monitor,
        make: impl FnOnce() -> Result<(T, u64), Failure>,
    ) -> Result<Arc<T>, Failure> {
        let mut state = self.state();
        while state.being_made.contains(key) {
            monitor.check()?;
            let woken = self.finished.wait_timeout(state, CHECK_EVERY);
            state = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
        if let Some(at) = state.kept.iter().position(|entry| entry.0 == *key)
            && let Some(entry) = state.kept.remove(at)
            && let Ok(value) = entry.1.clone().downcast()
        {
            state.kept.push_back(entry);
            return Ok(value);
        }
        state.being_made.push(key.clone());
        drop(state);
        let _guard = MakingGuard(self, key);
        let (value, size) = make()?;
        let value = Arc::new(value);
        if size <= self.bound {
            let kept = &mut self.state().kept;
            kept.push_back((key.clone(), value.clone(), size));
            while kept.iter().map(|entry| entry.2).sum::<u64>() > self.bound {
                kept.pop_front();
            }
        }
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};

    use questline_core::monitor::Unwatched;

    use super::*;

    #[test]
    fn the_least_recently_used_value_goes_first() {
        let cache = MemoryCache::new(10);
        let was_made = |name: &str, size| {
            let mut was_made = false;
            let make = || {
                was_made = true;
                Ok(((), size))
            };
            cache.get_or_make(&ContentHash::of(name.as_bytes()), &Unwatched, make).unwrap();
            was_made
        };
        let asked = [
            ("a", 4),
            ("b", 4),
            ("a", 4),
            ("c", 4),
            ("huge", 11),
            ("a", 4),
            ("b", 4),
            ("huge", 11),
        ];
        let made = asked.map(|(name, size)| was_made(name, size));
        assert_eq!(made, [true, true, false, true, true, false, true, true]);
    }

    #[test]
    fn steps_that_ask_together_share_one_making() {
        let cache = MemoryCache::new(10);
        let key = ContentHash::of(b"a");
        let makings = AtomicU32::new(0);
        let ask = || {
            cache.get_or_make(&key, &Unwatched, || Ok((makings.fetch_add(1, Ordering::SeqCst), 1)))
        };
        std::thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(ask))));
        assert_eq!(makings.into_inner(), 1);
    }
}
