//! Reads a game's text, in whatever format it comes, into quotable passages.

mod collector;
mod files;
mod format;
mod gettext;
mod html;
mod json;
mod markdown;
mod markup;
mod plain;
mod prose;
mod record;
mod rpg_maker;
mod sheet;
mod split;
mod subtitles;
mod table;
mod wiki;
mod xml;

#[cfg(test)]
mod evaluation;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::BufReader;

use collector::Collector;
use questline_core::monitor::{Cancelled, Monitor};
use serde::{Deserialize, Serialize};

/// How deep JSON, XML and wiki templates may nest. serde_json has the same limit.
const MAX_NESTING: usize = 128;

/// What one file or folder holds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Corpus {
    pub(crate) passages: Vec<Passage>,
    pub(crate) skipped: Vec<Skipped>,
    /// `(alias, name)`, from wiki redirects and piped links.
    pub(crate) aliases: Vec<(String, String)>,
}

/// A piece of text that is short enough to quote.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Passage {
    /// Unique in its corpus, and the same on every reading.
    pub(crate) id: String,
    pub(crate) title: Option<String>,
    pub(crate) speaker: Option<String>,
    /// The file's path inside the corpus.
    pub(crate) source: String,
    /// Where in that file: lines, a JSON path, a page and section, or a timestamp.
    pub(crate) location: String,
    pub(crate) text: String,
}

/// A file, or a part of one, that gave no passages.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Skipped {
    pub(crate) name: String,
    pub(crate) reason: String,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum CorpusError {
    #[error("{0}")]
    BadInput(String),
    #[error("the work was cancelled")]
    Cancelled,
}

impl From<Cancelled> for CorpusError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

/// Why a reader stopped.
#[derive(Debug)]
enum Fault {
    /// This file cannot be read, for a reason that the user is told. Others may still be.
    Skip(String),
    Fatal(CorpusError),
}

impl Fault {
    fn too_deep() -> Self {
        Self::Skip(format!("it is nested more than {MAX_NESTING} levels deep"))
    }
}

impl From<Cancelled> for Fault {
    fn from(cancelled: Cancelled) -> Self {
        Self::Fatal(cancelled.into())
    }
}

/// Reads one file, or a folder packed as a tar archive whose `name` ends in a slash.
/// A corpus without a single passage is an error.
pub(crate) fn read(file: File, name: &str, monitor: &dyn Monitor) -> Result<Corpus, CorpusError> {
    let mut collector = Collector::new(monitor);
    match files::read_upload(&mut BufReader::new(file), name, &mut collector) {
        Ok(()) => collector.finish(name),
        Err(Fault::Skip(reason)) => Err(CorpusError::BadInput(format!("{name}: {reason}"))),
        Err(Fault::Fatal(error)) => Err(error),
    }
}
