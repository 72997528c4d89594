//! Reads a game's text, in whatever format it comes, into quotable passages.
//!
//! `files` opens folders and archives, `format` picks a reader for each file, and every reader
//! hands its texts to the `collector`.

mod catalogue;
mod collector;
mod error;
mod files;
mod format;
mod gettext;
mod html;
mod json;
mod markdown;
mod markup;
mod passage;
mod plain;
mod prose;
mod record;
mod rpg_maker;
mod sheet;
mod skip;
mod split;
mod subtitles;
mod table;
mod wiki;
mod xml;
mod xml_tree;

#[cfg(test)]
mod evaluation;
#[cfg(test)]
mod tests;

pub(crate) use self::error::CorpusError;
pub(crate) use self::files::read;
pub(crate) use self::passage::{Corpus, Passage};
pub(crate) use self::skip::Skipped;
