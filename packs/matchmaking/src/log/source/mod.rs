//! From a file to a header and rows.

pub(super) mod nested;
pub(super) mod table;
