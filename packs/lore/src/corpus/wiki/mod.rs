//! Wikitext pages and MediaWiki XML dumps.
//!
//! The parser is our own because `parse-wiki-text` backtracks on unclosed brackets and bounds
//! that by the clock, so one page could read differently on two workers.

mod blocks;
mod brackets;
mod inline;
mod line;
mod pages;
mod template;
mod tokens;

pub(super) use self::pages::{read_dump, read_file};
