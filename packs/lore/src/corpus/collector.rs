//! Gathers what the readers find, and gives each passage its id.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use questline_core::monitor::Monitor;

use super::{Corpus, CorpusError, Fault, Passage, Skipped, split};

const MAX_PASSAGES: usize = 2_000_000;
/// Every passage repeats its title and location, so an outsized one would multiply.
const MAX_LABEL_CHARS: usize = 300;
const REASONS_SHOWN: usize = 3;

/// What a reader knows about a text, besides the text.
#[derive(Debug, Clone, Default)]
pub(super) struct Labels {
    /// The file's own name for the text. It keeps the id stable when the file is edited.
    pub(super) key: Option<String>,
    pub(super) title: Option<String>,
    pub(super) speaker: Option<String>,
}

pub(super) struct Collector<'a> {
    monitor: &'a dyn Monitor,
    passages: Vec<Passage>,
    skipped: Vec<Skipped>,
    aliases: BTreeSet<(String, String)>,
    source: String,
    /// Where the passages of the current file begin.
    file_start: usize,
}

impl<'a> Collector<'a> {
    pub(super) fn new(monitor: &'a dyn Monitor) -> Self {
        let (passages, skipped, aliases, source) = Default::default();
        Self { monitor, passages, skipped, aliases, source, file_start: 0 }
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        Ok(self.monitor.check()?)
    }

    /// Runs a reader over one file. A file that fails leaves no passages behind.
    pub(super) fn file(
        &mut self,
        source: &str,
        read: impl FnOnce(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        source.clone_into(&mut self.source);
        self.file_start = self.passages.len();
        let findings = |this: &Self| this.passages.len() + this.skipped.len() + this.aliases.len();
        let before = findings(self);
        read(self).inspect_err(|_| self.passages.truncate(self.file_start))?;
        if findings(self) == before {
            return Err(Fault::Skip("it holds no text".into()));
        }
        Ok(())
    }

    /// Adds a text, in several passages if it is long.
    pub(super) fn add(&mut self, text: &str, labels: &Labels, location: &str) -> Result<(), Fault> {
        if !text.chars().any(|c| c.is_alphanumeric()) && !is_morse(text) {
            return self.check();
        }
        let parts = split::quotable(text);
        for (index, part) in parts.iter().enumerate() {
            let ordinal = self.passages.len() - self.file_start + 1;
            let key = labels.key.as_deref().map_or_else(|| ordinal.to_string(), clipped);
            let mut location = clipped(location);
            if parts.len() > 1 {
                location += &format!(", part {} of {}", index + 1, parts.len());
            }
            self.add_verbatim(self.id_for(&key), part, labels, location)?;
        }
        Ok(())
    }

    pub(super) fn id_for(&self, key: &str) -> String {
        format!("{}#{key}", self.source)
    }

    pub(super) fn add_verbatim(
        &mut self,
        id: String,
        text: &str,
        labels: &Labels,
        location: String,
    ) -> Result<(), Fault> {
        if self.passages.len() == MAX_PASSAGES {
            return Err(Fault::Fatal(CorpusError::BadInput(format!(
                "{}: the corpus has more than {MAX_PASSAGES} passages; give a part of it",
                self.source
            ))));
        }
        let label = |label: &Option<String>| {
            label.as_deref().map(str::trim).filter(|label| !label.is_empty()).map(clipped)
        };
        self.passages.push(Passage {
            id,
            title: label(&labels.title),
            speaker: label(&labels.speaker),
            source: self.source.clone(),
            location,
            text: text.to_owned(),
        });
        self.check()
    }

    pub(super) fn alias(&mut self, alias: &str, name: &str) {
        if !alias.is_empty() && !name.is_empty() && alias.to_lowercase() != name.to_lowercase() {
            self.aliases.insert((alias.to_owned(), name.to_owned()));
        }
    }

    pub(super) fn skip_file(&mut self, name: &str, reason: String) {
        self.skipped.push(Skipped { name: name.to_owned(), reason });
    }

    /// Notes the parts of the current file that were left out for one reason, by their lines.
    pub(super) fn skip_lines(&mut self, lines: &[usize], reason: &str) {
        let name = match lines {
            [] => return,
            [line] => format!("{}, line {line}", self.source),
            [line, rest @ ..] => format!("{}, line {line} and {} more", self.source, rest.len()),
        };
        self.skip_file(&name, reason.to_owned());
    }

    pub(super) fn finish(mut self, name: &str) -> Result<Corpus, CorpusError> {
        if self.passages.is_empty() {
            let reasons = self.skipped.iter().take(REASONS_SHOWN);
            let reasons: String = reasons.map(|s| format!("; {}: {}", s.name, s.reason)).collect();
            return Err(CorpusError::BadInput(format!("{name}: no text could be read{reasons}")));
        }
        number_repeated_ids(&mut self.passages);
        let aliases = self.aliases.into_iter().collect();
        Ok(Corpus { passages: self.passages, skipped: self.skipped, aliases })
    }
}

/// The first holder of an id keeps it; later ones get `~2`, `~3` and so on.
fn number_repeated_ids(passages: &mut [Passage]) {
    let given: HashSet<String> = passages.iter().map(|passage| passage.id.clone()).collect();
    if given.len() == passages.len() {
        return;
    }
    let mut uses: HashMap<String, usize> = HashMap::default();
    for passage in passages {
        let count = uses.entry(passage.id.clone()).or_default();
        *count += 1;
        if *count > 1 {
            while given.contains(&format!("{}~{count}", passage.id)) {
                *count += 1;
            }
            passage.id = format!("{}~{count}", passage.id);
        }
    }
}

fn clipped(label: &str) -> String {
    match label.char_indices().nth(MAX_LABEL_CHARS) {
        Some((end, _)) => format!("{}…", &label[..end]),
        None => label.to_owned(),
    }
}

/// Dots and dashes may be a message, unlike a rule or a row of stars.
fn is_morse(text: &str) -> bool {
    text.contains(['.', '·', '•']) && text.contains(['-', '−', '–']) && text.trim().contains(' ')
}
