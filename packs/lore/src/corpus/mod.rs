//! Reads a game's text, in whatever format it comes, into quotable passages.
//!
//! `files` opens folders and archives, `format` picks a reader for each file, and every reader
//! hands its texts to the `collector`.

mod branches;
mod catalogue;
mod code;
mod collector;
mod contents;
mod discord;
mod discord_log;
mod error;
mod file_name;
mod files;
mod format;
mod gettext;
mod html;
mod inspect;
mod jq_rows;
mod json;
mod json_records;
mod json_stream;
mod limits;
mod markdown;
mod markup;
mod options;
mod passage;
mod placeholders;
mod plain;
mod preset;
mod prose;
mod record;
mod role;
mod rpg_maker;
mod scripts;
mod sheet;
mod skip;
mod split;
mod strings;
mod struck;
mod subtitles;
mod table;
mod wiki;
mod word;
mod xml;
mod xml_tree;
mod yaml;

#[cfg(test)]
mod evaluation;
#[cfg(test)]
mod tests;

pub(crate) use self::files::read;
pub(crate) use self::inspect::inspect;
pub use self::options::ReadOptions;
pub(crate) use self::passage::{Corpus, code_warning};
pub use self::passage::{Flow, FormatUse, Passage};
pub(crate) use self::skip::Skipped;
pub use self::skip::SkippedFile;
