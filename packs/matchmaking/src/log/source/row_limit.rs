//! Refuses a log with too many rows long before they are all in memory.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use questline_core::monitor::Monitor;
use questline_input::table::Fault;

use crate::log::source::part::OpenPart;

/// Counting takes a pass over the files, so it waits until this fraction of the limit has been read.
const COUNT_AFTER_ONE_IN: u64 = 50;
const ROWS_A_CHECK: u64 = 4_096;

/// Shared by the threads that read one table.
pub(super) struct RowLimit {
    max_rows: u64,
    rows_read: AtomicU64,
    is_passed: OnceLock<bool>,
}

impl RowLimit {
    pub(super) fn new(max_rows: u64) -> Self {
        Self { max_rows, rows_read: AtomicU64::new(0), is_passed: OnceLock::new() }
    }

    /// Notes that `rows` more were read, and says whether the parts are known to hold too many.
    pub(super) fn is_passed(&self, rows: u64, parts: &[OpenPart], monitor: &dyn Monitor) -> bool {
        let rows_read = self.rows_read.fetch_add(rows, Ordering::Relaxed) + rows;
        if rows_read < self.max_rows / COUNT_AFTER_ONE_IN {
            return false;
        }
        // A fault is left to the reading itself, which names its file and row.
        *self.is_passed.get_or_init(|| self.has_too_many(parts, monitor).unwrap_or(false))
    }

    fn has_too_many(&self, parts: &[OpenPart], monitor: &dyn Monitor) -> Result<bool, Fault> {
        let mut most_rows = 0_u64;
        for part in parts {
            monitor.check()?;
            most_rows = most_rows.saturating_add(part.most_rows(self.max_rows)?);
        }
        if most_rows <= self.max_rows {
            return Ok(false);
        }
        // Lines may be empty, or lie inside a cell, so only the rows themselves settle it.
        let mut rows = 0;
        for part in parts.iter().filter(|part| !part.header.is_empty()) {
            part.scan_rows(&mut |_| {
                rows += 1;
                if rows % ROWS_A_CHECK == 0 {
                    monitor.check()?;
                }
                let is_settled = rows > self.max_rows;
                Ok(if is_settled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            })?;
        }
        Ok(rows > self.max_rows)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use questline_core::monitor::Unwatched;
    use questline_input::table::Unpacker;

    use super::*;
    use crate::log::options::{FileKind, Options};

    fn parts_of(csv: &str) -> Vec<OpenPart> {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(csv.as_bytes()).unwrap();
        let unpacker = Unpacker::new(None, &|_| Ok(String::new()), &Unwatched);
        let parts = unpacker.unpack(vec![("a.csv".to_owned(), file)]).unwrap();
        let options = Options::parse(&Default::default(), FileKind::Matches).unwrap();
        let open = |part| OpenPart::new(part, 0, &options, &[]).unwrap();
        parts.into_iter().map(open).collect()
    }

    #[test]
    fn too_many_rows_are_known_early_and_empty_lines_do_not_count() {
        let is_passed_after = |rows_read, rows: String| {
            let parts = parts_of(&format!("winner,loser\n{rows}"));
            RowLimit::new(500).is_passed(rows_read, &parts, &Unwatched)
        };
        assert!(is_passed_after(10, "ann,bob\n".repeat(501)));
        assert!(!is_passed_after(9, "ann,bob\n".repeat(501)));
        assert!(!is_passed_after(10, "ann,bob\n\n".repeat(500)));
    }
}
