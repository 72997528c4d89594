//! Shows how a file would be read, from its start alone.

use std::fmt;
use std::fs::File;

use questline_core::outcome::Failure;
use questline_messages::Language;
use serde::Serialize;

use super::catalogue::words::inspection as words;
use super::files;
use super::markup::one_line;
use super::options::ReadOptions;
use super::passage::{FormatUse, Passage, code_warning};
use super::skip::{Skipped, SkippedFile};

const PASSAGES_SHOWN: usize = 5;
const SKIPPED_SHOWN: usize = 20;
const TEXT_CHARS_SHOWN: usize = 200;

/// How a file or folder would be read.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Inspection {
    /// The formats and presets that were used.
    pub formats: Vec<FormatUse>,
    /// How many passages were read.
    pub passages: usize,
    /// False when only the start was read, so that the counts are lower bounds.
    pub is_complete: bool,
    /// The first few passages.
    pub first_passages: Vec<Passage>,
    /// What gave no passages.
    pub skipped: Vec<SkippedFile>,
    /// What was read, and cannot confirm a theory.
    pub warnings: Vec<String>,
    #[serde(skip)]
    language: Language,
}

/// Reads the start of a file, or of a folder packed as a tar archive whose `name` ends in a slash.
pub fn inspect(
    file: File,
    name: &str,
    options: &ReadOptions,
    language: Language,
) -> Result<Inspection, Failure> {
    let (corpus, is_complete) = files::read_start(file, name, options)?;
    let in_words = |skipped: &Skipped| skipped.in_words(language);
    Ok(Inspection {
        formats: corpus.formats,
        passages: corpus.passages.len(),
        is_complete,
        first_passages: corpus.passages.iter().take(PASSAGES_SHOWN).cloned().collect(),
        skipped: corpus.skipped.iter().map(in_words).collect(),
        warnings: code_warning(corpus.passages.iter(), language).into_iter().collect(),
        language,
    })
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let language = self.language;
        for used in &self.formats {
            writeln!(f, "{}", used.in_words(language))?;
            if !used.fields_left_out.is_empty() {
                let fields = &Vec::from_iter(used.fields_left_out.iter().cloned()).join(", ");
                writeln!(f, "  {}", words::FieldsLeftOut { fields }.text(language))?;
            }
        }
        if !self.is_complete {
            writeln!(f, "{}", words::PARTIAL.get(language))?;
        }
        write!(f, "\n{}", words::FIRST_PASSAGES.get(language))?;
        for passage in &self.first_passages {
            let speaker =
                passage.speaker.as_ref().map_or_else(String::new, |name| format!(" ({name})"));
            let text: String = one_line(&passage.text).chars().take(TEXT_CHARS_SHOWN).collect();
            write!(f, "\n  {}, {}{speaker}: {text}", passage.source, passage.location)?;
        }
        if !self.skipped.is_empty() {
            write!(f, "\n\n{}", words::SKIPPED.get(language))?;
        }
        for skipped in self.skipped.iter().take(SKIPPED_SHOWN) {
            write!(f, "\n  {}: {}", skipped.name, skipped.reason)?;
        }
        if let count @ 1.. = self.skipped.len().saturating_sub(SKIPPED_SHOWN) {
            write!(f, "\n  {}", words::MoreSkipped { count: &count }.text(language))?;
        }
        self.warnings.iter().try_for_each(|warning| write!(f, "\n\n{warning}"))
    }
}
