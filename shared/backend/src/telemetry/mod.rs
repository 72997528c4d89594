//! Logs, as JSON lines on stderr and in rotating files if asked, and spans.

mod logs;
mod spans;

pub use logs::{LogFormat, LogSettings, start};
pub use spans::Spans;
