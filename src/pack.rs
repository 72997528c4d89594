//! What the author of a pack needs. `examples/own_pack.rs` is a whole pack.
//!
//! Implement [`StandardPack`], and hand [`register`] of it to [`Builder::register`](crate::Builder::register).

pub use questline_messages::{Format, Labels, Message, Text, Words, messages};
pub use questline_pack::{Advice, Manifest, Services, StandardPack, read_text, register};
pub use questline_report::{
    AnswerStatus, Block, Cursor, Heading, Line, Section, Statement, Tone, at,
};
