//! Reads match logs and queue tickets from the files that people have.
//!
//! `source` turns any format into rows of text. One of the `layouts` finds its `columns`, parses their `values` and
//! fills a `RawLog`. The `checks` sort it and count out what cannot be used, and `assembly` builds the log.

mod assembly;
mod by_name;
mod checks;
mod columns;
mod drop_reason;
mod error;
mod further_columns;
mod joining;
mod labels;
mod layouts;
mod options;
mod piece;
mod raw_log;
mod read;
mod source;
mod subset;
mod summary;
#[cfg(test)]
mod tests;
mod values;
mod warning;

pub(crate) use self::error::ReadError;
pub(crate) use self::labels::{DROP_REASONS, WARNINGS};
pub(crate) use self::options::FileKind;
pub(crate) use self::piece::{Piece, join_logs, join_tickets};
#[cfg(test)]
pub(crate) use self::read::read_matches;
pub(crate) use self::read::{read_log, read_tickets};
pub(crate) use self::source::upload::{NamedFile, Upload, take_files};
pub(crate) use self::summary::{Format, Layout, ReadSummary, TimeSpelling};
