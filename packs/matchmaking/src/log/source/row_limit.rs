//! Refuses a log that is too large long before it is all in memory.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use questline_core::monitor::Monitor;
use questline_input::table::{Fault, Visit};

use crate::log::source::part::OpenPart;

pub(crate) const MAX_ROWS: u64 = 100_000_000;
/// Counting takes a pass over the files, so it waits until this fraction of the limit has been read.
const COUNT_AFTER_ONE_IN: u64 = 50;
const ROWS_A_CHECK: u64 = 4_096;

/// Visits the rows of one part, as its table makes them.
pub(super) type ScanPart<'a> = &'a mut dyn FnMut(&OpenPart, Visit<'_>) -> Result<(), Fault>;

/// Shared by the threads that read one table.
pub(super) struct RowLimit {
    max_rows: u64,
    rows_read: AtomicU64,
    /// One thread counts, and the others wait for it.
    counted: OnceLock<Result<(), Fault>>,
}

impl RowLimit {
    pub(super) fn new(max_rows: u64) -> Self {
        Self { max_rows, rows_read: AtomicU64::new(0), counted: OnceLock::new() }
    }

    /// Notes that `rows` more were read. It fails if the parts have too many, or a fault further on.
    pub(super) fn check(
        &self,
        rows: u64,
        parts: &[OpenPart],
        scan: ScanPart<'_>,
        monitor: &dyn Monitor,
    ) -> Result<(), Fault> {
        let rows_read = self.rows_read.fetch_add(rows, Ordering::Relaxed) + rows;
        if rows_read < self.max_rows / COUNT_AFTER_ONE_IN {
            return Ok(());
        }
        let counted = self.counted.get_or_init(|| self.count_rows(parts, scan, monitor));
        match counted {
            Ok(()) => Ok(()),
            Err(Fault::Bad { file, row, cause }) => {
                Err(Fault::Bad { file: file.clone(), row: *row, cause: cause.clone() })
            }
            // The reading itself meets these, if they last.
            Err(Fault::Cancelled | Fault::Io(_)) => Ok(()),
        }
    }

    fn may_have_too_many(&self, parts: &[OpenPart], monitor: &dyn Monitor) -> Result<bool, Fault> {
        let mut most_rows = 0_u64;
        for part in parts {
            monitor.check()?;
            let of_part = part.most_rows(self.max_rows);
            let of_part = of_part.map_err(|fault| fault.in_file(&part.part.name))?;
            most_rows = most_rows.saturating_add(of_part);
            if most_rows > self.max_rows {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn count_rows(
        &self,
        parts: &[OpenPart],
        scan: ScanPart<'_>,
        monitor: &dyn Monitor,
    ) -> Result<(), Fault> {
        if !self.may_have_too_many(parts, monitor)? {
            return Ok(());
        }
        // Lines may be empty, and one row may take many values, so only the rows themselves settle it.
        let mut rows = 0;
        for part in parts {
            let counted = scan(part, &mut |_| {
                rows += 1;
                if rows % ROWS_A_CHECK == 0 {
                    monitor.check()?;
                }
                if rows > self.max_rows {
                    return Err(too_many_rows().into());
                }
                Ok(ControlFlow::Continue(()))
            });
            counted.map_err(|fault| fault.in_file(&part.part.name))?;
        }
        Ok(())
    }
}

pub(crate) fn too_many_rows() -> String {
    format!("the limit is {MAX_ROWS} rows; split the log by time")
}
