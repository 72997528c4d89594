//! Tables and records, one row at a time: CSV and TSV, JSON, Parquet and PGN.
//!
//! An [`Unpacker`] finds the parts of an upload. It turns workbooks and SQLite databases into CSV.

pub mod delimited;
mod fault;
pub mod json;
mod line_feeds;
mod ods;
pub mod parquet;
mod parts;
pub mod pgn;
mod row;
mod sheet;
pub mod sqlite;
mod text_file;
mod workbook;

pub use fault::Fault;
pub use parts::{ChooseQuery, Part, PartKind, Unpacker, is_bookkeeping};
pub use row::{MAX_COLUMNS, Row, Visit};
pub use text_file::TextFile;
