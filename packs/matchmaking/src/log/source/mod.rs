//! From a file to a header and rows.

pub(super) mod database;
pub(super) mod nested;
pub(super) mod part;
pub(super) mod presets;
pub(super) mod row_limit;
mod structure;
pub(super) mod table;
pub(super) mod upload;
