//! What a cell means: numbers, results, times, names and rosters.

pub(super) mod cells;
pub(super) mod details;
pub(super) mod flags;
pub(super) mod not_played;
pub(super) mod player_names;
pub(super) mod rosters;
pub(super) mod times;
pub(super) mod wait_units;
pub(super) mod zones;
