//! Wikitext pages and MediaWiki XML dumps.
//!
//! The parser is our own because `parse-wiki-text` backtracks on unclosed brackets and bounds
//! that by the clock, so one page could read differently on two workers.

mod blocks;
mod brackets;
mod dump;
mod inline;
mod line;
mod numbers;
mod pages;
mod template;
mod tokens;

pub(super) use self::dump::{is_dump, read as read_dump};
pub(super) use self::pages::{read_file, unread_namespace};
