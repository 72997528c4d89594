//! Shows how files would be read, from their start alone.

use std::fs::File;

use questline_core::inspection::Inspection;
use questline_core::monitor::Monitor;
use questline_core::outcome::Failure;
use questline_messages::Language;
use serde::Serialize;

use super::catalogue::words::inspection as words;
use super::files;
use super::markup::one_line;
use super::options::ReadOptions;
use super::passage::{Corpus, FormatUse, Passage, code_warning};
use super::role::is_prose;
use super::skip::SkippedFile;

const PASSAGES_SHOWN: usize = 5;
const SKIPPED_SHOWN: usize = 20;
const TEXT_CHARS_SHOWN: usize = 200;
/// With fewer sentences than one in this many passages, a file is more likely a table of figures.
const PASSAGES_PER_SENTENCE: usize = 10;

#[derive(Debug, Serialize)]
pub(super) struct Details {
    pub(super) formats: Vec<FormatUse>,
    pub(super) passages: usize,
    /// False when only the start was read, so that the counts are lower bounds.
    pub(super) is_complete: bool,
    pub(super) first_passages: Vec<Passage>,
    pub(super) skipped: Vec<SkippedFile>,
    /// What was read, and cannot confirm a theory.
    pub(super) warnings: Vec<String>,
}

/// Reads the start of each named file. A name that ends in a slash is that of a folder, packed as a tar archive.
pub(crate) fn inspect(
    uploads: Vec<(String, File)>,
    options: &ReadOptions,
    language: Language,
    monitor: &dyn Monitor,
) -> Result<Inspection, Failure> {
    let (corpus, is_complete) = files::read_start(uploads, options, monitor)?;
    let details = Details::of(&corpus, is_complete, language);
    Inspection::new(&details, &details.lines(language), is_game_text(&corpus))
}

fn is_game_text(corpus: &Corpus) -> bool {
    let has_sentence = |passage: &&Passage| passage.text.lines().any(is_prose);
    let sentences = corpus.passages.iter().filter(has_sentence).count();
    let has_preset = corpus.formats.iter().any(|used| used.preset.is_some());
    has_preset || sentences * PASSAGES_PER_SENTENCE >= corpus.passages.len()
}

impl Details {
    pub(super) fn of(corpus: &Corpus, is_complete: bool, language: Language) -> Self {
        Self {
            formats: corpus.formats.clone(),
            passages: corpus.passages.len(),
            is_complete,
            first_passages: corpus.passages.iter().take(PASSAGES_SHOWN).cloned().collect(),
            skipped: corpus.skipped.iter().map(|skipped| skipped.in_words(language)).collect(),
            warnings: code_warning(corpus.passages.iter(), language).into_iter().collect(),
        }
    }

    pub(super) fn lines(&self, language: Language) -> Vec<String> {
        let mut lines = Vec::new();
        for used in &self.formats {
            lines.push(used.in_words(language));
            if !used.fields_left_out.is_empty() {
                let fields = &Vec::from_iter(used.fields_left_out.iter().cloned()).join(", ");
                lines.push(format!("  {}", words::FieldsLeftOut { fields }.text(language)));
            }
        }
        if !self.is_complete {
            lines.push(words::PARTIAL.get(language).to_owned());
        }
        lines.push(words::FIRST_PASSAGES.get(language).to_owned());
        lines.extend(self.first_passages.iter().map(shown));
        if !self.skipped.is_empty() {
            lines.push(words::SKIPPED.get(language).to_owned());
        }
        for skipped in self.skipped.iter().take(SKIPPED_SHOWN) {
            lines.push(format!("  {}: {}", skipped.name, skipped.reason));
        }
        if let count @ 1.. = self.skipped.len().saturating_sub(SKIPPED_SHOWN) {
            lines.push(format!("  {}", words::MoreSkipped { count: &count }.text(language)));
        }
        lines.extend(self.warnings.iter().cloned());
        lines
    }
}

fn shown(passage: &Passage) -> String {
    let speaker = passage.speaker.as_ref().map_or_else(String::new, |name| format!(" ({name})"));
    let text: String = one_line(&passage.text).chars().take(TEXT_CHARS_SHOWN).collect();
    format!("  {}, {}{speaker}: {text}", passage.source, passage.location)
}
