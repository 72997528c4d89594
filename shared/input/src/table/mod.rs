//! Tables and records, one row at a time: CSV and TSV, JSON and Parquet.

pub mod delimited;
mod fault;
pub mod json;
pub mod parquet;
mod row;
mod text_file;

pub use fault::Fault;
pub use row::{MAX_COLUMNS, Row, Visit};
pub use text_file::TextFile;
