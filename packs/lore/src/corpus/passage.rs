//! What reading a corpus gives.

use std::collections::BTreeSet;

use questline_messages::Language;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::catalogue::words;
use super::skip::Skipped;

/// What one file or folder holds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Corpus {
    pub(crate) passages: Vec<Passage>,
    pub(crate) skipped: Vec<Skipped>,
    /// `(alias, name)`, from wiki redirects and piped links.
    pub(crate) aliases: Vec<(String, String)>,
    pub(crate) formats: Vec<FormatUse>,
}

/// A piece of text that is short enough to quote.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Passage {
    /// Unique in its corpus, and the same each time that the corpus is read.
    pub id: String,
    /// The page, item or scene that it belongs to.
    pub title: Option<String>,
    /// The character or author who says it.
    pub speaker: Option<String>,
    /// The label, knot, node or passage of a script, as the script names it.
    pub scene: Option<String>,
    /// Whether every player meets it.
    pub flow: Flow,
    /// It may be a comment or code in a format that is not known, so it confirms nothing.
    pub looks_like_code: bool,
    /// The file's path inside the corpus.
    pub source: String,
    /// Where in that file: lines, a JSON path, a page and section, or a timestamp.
    pub location: String,
    /// The words, without the file's markup.
    pub text: String,
}

impl Passage {
    /// Its title without what follows the name, as in `Vale: Ships` or `Hope (planet)`.
    pub(crate) fn subject(&self) -> Option<&str> {
        self.title.as_deref()?.split([':', '(']).next().map(str::trim)
    }
}

/// Where a line stands in the flow of its scene.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Flow {
    /// Everyone who reaches the scene reads it.
    #[default]
    Main,
    /// It is shown only after a choice, or under a condition.
    Branch,
    /// It is an option that the player is offered, and so states nothing.
    Choice,
}

/// The files of a corpus that were read in one way.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FormatUse {
    /// Such as `json` or `renpy`.
    pub format: String,
    /// The preset that knew the files, or `jq` for the user's expression.
    pub preset: Option<String>,
    /// How many files there were.
    pub files: usize,
    /// How many passages they gave.
    pub passages: usize,
    /// The first few fields that hold sentences and were not read, such as notes to translators.
    pub fields_left_out: BTreeSet<String>,
}

impl FormatUse {
    /// One line, with the counts.
    pub(crate) fn in_words(&self, language: Language) -> String {
        let Self { format, files, passages, .. } = self;
        match &self.preset {
            Some(preset) => {
                words::inspection::Preset { format, preset, files, passages }.text(language)
            }
            None => words::inspection::Format { format, files, passages }.text(language),
        }
    }
}

/// The warning for passages that look like code, if there are any.
pub(crate) fn code_warning<'p>(
    passages: impl Iterator<Item = &'p Passage>,
    language: Language,
) -> Option<String> {
    let mut code = passages.filter(|passage| passage.looks_like_code);
    let source = &code.next()?.source;
    Some(words::LooksLikeCode { count: &(code.count() + 1), source }.text(language))
}
