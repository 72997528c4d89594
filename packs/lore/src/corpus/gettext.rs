//! gettext catalogues. An original and each of its translations are separate passages.

use std::sync::LazyLock;

use regex::Regex;

use super::collector::{Collector, Labels};
use super::error::ReadError;
use super::markup::{self, pattern};
use super::role::is_identifier;
use super::skip::SkipReason;
use super::split::LineSpan;

static SPEAKER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\bspeaker\s*[=:]\s*([^,;]+)"));
/// A hint for translators that the game cuts off, as in `female^Troll`.
static CONTEXT_PREFIX: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[\w+ -]{1,40}\^(\S)"));

#[derive(Default)]
struct Entry<'a> {
    speaker: Option<String>,
    is_fuzzy: bool,
    strings: Vec<Part<'a>>,
}

struct Part<'a> {
    keyword: &'a str,
    text: String,
    lines: LineSpan,
}

pub(super) fn read(text: &str, out: &mut Collector) -> Result<(), ReadError> {
    let mut fuzzy = Vec::new();
    let mut obsolete = Vec::new();
    let mut entry = Entry::default();
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        let is_complete = entry.strings.last().is_some_and(|s| s.keyword.starts_with("msgstr"));
        let continues = line.is_empty() || line.starts_with('"') || line.starts_with("msgstr");
        if is_complete && !continues {
            std::mem::take(&mut entry).write(&mut fuzzy, out)?;
        }
        if line.starts_with("#~ msgid ") {
            obsolete.push(number);
            entry = Entry::default();
        } else if line.starts_with("#,") {
            entry.is_fuzzy |= line.contains("fuzzy");
        } else if let Some(found) = line.strip_prefix("#.").and_then(|note| SPEAKER.captures(note))
        {
            entry.speaker = Some(found[1].to_owned());
        } else if !line.is_empty() && !line.starts_with('#') {
            entry.push(line, number).ok_or(SkipReason::InvalidGettext { line: number })?;
        }
    }
    entry.write(&mut fuzzy, out)?;
    out.skip_lines(&fuzzy, SkipReason::FuzzyTranslation);
    out.skip_lines(&obsolete, SkipReason::ObsoleteEntry);
    Ok(())
}

impl<'a> Entry<'a> {
    /// `None` when the line is not a quoted string.
    fn push(&mut self, line: &'a str, number: usize) -> Option<()> {
        let (keyword, rest) = line.split_once('"')?;
        if keyword.starts_with("msg") {
            let lines = LineSpan::one(number);
            self.strings.push(Part { keyword: keyword.trim(), text: String::new(), lines });
        } else if !keyword.is_empty() {
            return None;
        }
        let part = self.strings.last_mut()?;
        part.lines.last = number;
        let mut chars = rest.strip_suffix('"')?.chars();
        while let Some(c) = chars.next() {
            part.text.push(match c {
                '\\' => match chars.next()? {
                    'n' => '\n',
                    't' | 'r' => ' ',
                    escaped => escaped,
                },
                _ => c,
            });
        }
        Some(())
    }

    fn write(self, fuzzy: &mut Vec<usize>, out: &mut Collector) -> Result<(), ReadError> {
        let find = |keyword| self.strings.iter().find(|part| part.keyword == keyword);
        // The entry with an empty original is the catalogue's header.
        let Some(original) = find("msgid").filter(|id| !id.text.is_empty()) else { return Ok(()) };
        let key = is_identifier(&original.text).then(|| original.text.clone());
        let title = find("msgctxt").map(|context| context.text.replace('_', " "));
        let labels = Labels { key, title, speaker: self.speaker.clone(), ..Labels::default() };
        let mut written = foldhash::HashSet::default();
        for part in self.strings.iter().filter(|part| !part.text.is_empty()) {
            let is_translation = part.keyword.starts_with("msgstr");
            if is_translation && self.is_fuzzy {
                fuzzy.push(part.lines.first);
            } else if is_translation || (part.keyword != "msgctxt" && labels.key.is_none()) {
                let text = markup::strip(&CONTEXT_PREFIX.replace(&part.text, "$1"));
                if written.insert(text.clone()) {
                    out.add(&text, &labels, &format!("{}, {}", part.lines, part.keyword))?;
                }
            }
        }
        Ok(())
    }
}
