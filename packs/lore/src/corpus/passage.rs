//! What reading a corpus gives.

use serde::{Deserialize, Serialize};

use super::skip::Skipped;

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
    /// Unique in its corpus, and the same each time that the corpus is read.
    pub(crate) id: String,
    pub(crate) title: Option<String>,
    pub(crate) speaker: Option<String>,
    /// The file's path inside the corpus.
    pub(crate) source: String,
    /// Where in that file: lines, a JSON path, a page and section, or a timestamp.
    pub(crate) location: String,
    pub(crate) text: String,
}
