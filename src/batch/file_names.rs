//! The files that a batch writes beside its jobs' folders.

pub(super) const SUMMARY: &str = "summary.csv";
pub(super) const INDEX: &str = "index.html";
pub(super) const RECORD: &str = "batch.json";
