//! How long work reports its progress and learns that it should stop.

/// The work was called off: its run was cancelled, or its lease or time ran out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the work was cancelled")]
pub struct Cancelled;

/// Watches CPU-bound work. Calls are cheap; make one at least every few tenths of a second.
pub trait Monitor: Sync {
    /// Fails once the work should stop.
    fn check(&self) -> Result<(), Cancelled>;

    /// Says that `done` of `total` units of `stage` are finished, and checks for cancellation.
    fn advance(&self, _stage: &'static str, _done: u64, _total: u64) -> Result<(), Cancelled> {
        self.check()
    }
}

/// For work that nobody watches or cancels.
#[derive(Debug, Clone, Copy)]
pub struct Unwatched;

impl Monitor for Unwatched {
    fn check(&self) -> Result<(), Cancelled> {
        Ok(())
    }
}
