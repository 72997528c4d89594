//! Reads a game's text, in whatever format it comes, into quotable passages.

use std::fs::File;
use std::io::{BufRead, BufReader};

use questline_core::monitor::{Cancelled, Monitor};
use serde::{Deserialize, Serialize};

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

/// Reads JSON Lines.
pub(crate) fn read(file: File, name: &str, monitor: &dyn Monitor) -> Result<Corpus, CorpusError> {
    #[derive(Deserialize)]
    struct Record {
        id: String,
        title: Option<String>,
        text: String,
    }
    let bad = |error: &dyn std::fmt::Display| CorpusError::BadInput(format!("{name}: {error}"));
    let mut corpus = Corpus::default();
    for (index, line) in BufReader::new(file).lines().enumerate() {
        monitor.check()?;
        let line = line.map_err(|error| bad(&error))?;
        let Record { id, title, text } = serde_json::from_str(&line).map_err(|e| bad(&e))?;
        let (source, location) = (name.to_owned(), format!("line {}", index + 1));
        corpus.passages.push(Passage { id, title, speaker: None, source, location, text });
    }
    Ok(corpus)
}
