//! Plain text: paragraphs, and scripts with a speaker before each line.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

use super::code::{self, BlockComments};
use super::collector::Collector;
use super::error::ReadError;
use super::markup::{self, listed, pattern};
use super::prose::Page;
use super::split::{LineSpan, MAX_PASSAGE_BYTES, ends_sentence};

/// A shorter line was ended by its writer, not wrapped.
const MIN_WRAPPED_BYTES: usize = 40;
const NOT_SPEAKERS: &str = "note notes warning caution date time title subject from to re source \
    location status description author comment example hint tip objective summary update todo ps";

static LABEL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(\p{Lu}[\p{L}.'’-]*(?: \p{Lu}[\p{L}.'’-]*){0,3}): +\S"));

/// The name before a colon at the start of a line.
pub(super) fn speaker_label(line: &str) -> Option<&str> {
    let label = LABEL.captures(line)?.get(1)?.as_str();
    (!listed(NOT_SPEAKERS, &label.to_lowercase())).then_some(label)
}

/// With `is_code`, nothing in the text can confirm.
pub(super) fn read(
    text: &str,
    title: &str,
    is_code: bool,
    out: &mut Collector,
) -> Result<(), ReadError> {
    let mut turns: HashMap<&str, usize> = HashMap::default();
    let spoken = text.lines().map(str::trim).filter(|line| ends_sentence(line));
    for label in spoken.filter_map(speaker_label) {
        *turns.entry(label).or_default() += 1;
    }
    // One label alone is as likely a caption as a speaker.
    let is_script = turns.values().sum::<usize>() > 1;

    let mut page = Page::new(title, out);
    let mut block = Block::default();
    let mut comments = BlockComments::default();
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        let speaker = speaker_label(line)
            .filter(|label| turns.contains_key(label))
            .filter(|label| is_script || !label.contains(char::is_lowercase));
        let is_full = block.text.len() + line.len() >= MAX_PASSAGE_BYTES;
        let looks_like_code = is_code || comments.covers(line) || code::has_comment(line);
        // A comment of its own line is parted from the prose around it.
        let changes_kind = looks_like_code != block.looks_like_code && !block.is_wrapped;
        if line.is_empty() || speaker.is_some() || changes_kind || (is_full && !block.is_wrapped) {
            std::mem::take(&mut block).write(&mut page)?;
            block.speaker = speaker;
        } else if block.speaker.is_some() && ends_sentence(&block.text) {
            // What follows a finished line may be narration.
            std::mem::take(&mut block).write(&mut page)?;
        }
        block.push(line, number);
        block.looks_like_code |= looks_like_code;
    }
    block.write(&mut page)?;
    page.finish()
}

#[derive(Default)]
struct Block<'a> {
    text: String,
    speaker: Option<&'a str>,
    lines: LineSpan,
    /// The last line stops in the middle of a sentence.
    is_wrapped: bool,
    looks_like_code: bool,
}

impl Block<'_> {
    fn push(&mut self, line: &str, number: usize) {
        if self.text.is_empty() {
            self.lines.first = number;
        } else {
            self.text.push(if self.is_wrapped { ' ' } else { '\n' });
        }
        self.text.push_str(line);
        self.lines.last = number;
        self.is_wrapped = line.len() >= MIN_WRAPPED_BYTES && !ends_sentence(line);
    }

    fn write(self, page: &mut Page) -> Result<(), ReadError> {
        let text = markup::strip(&self.text);
        if self.looks_like_code {
            page.code(&text, self.lines)
        } else {
            page.aside(&text, self.speaker, self.lines)
        }
    }
}
