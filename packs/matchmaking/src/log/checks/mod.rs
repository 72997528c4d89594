//! Checks over the whole log, which leave out or warn of what would mislead.

pub(super) mod leaks;
pub(super) mod near_misses;
pub(super) mod order;
pub(super) mod overlap;
pub(super) mod places;
pub(super) mod repeats;
pub(super) mod screening;
pub(super) mod shared_ids;
