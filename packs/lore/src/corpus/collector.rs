//! Gathers what the readers find, and gives each passage its id.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use questline_core::monitor::Monitor;

use super::error::{CorpusError, ReadError};
use super::passage::{Corpus, Passage};
use super::skip::{SkipReason, Skipped};
use super::split;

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
        Self {
            monitor,
            passages: Vec::new(),
            skipped: Vec::new(),
            aliases: BTreeSet::new(),
            source: String::new(),
            file_start: 0,
        }
    }

    pub(super) fn check(&self) -> Result<(), ReadError> {
        Ok(self.monitor.check()?)
    }

    /// Runs a reader over one file. A file that fails leaves no passages behind.
    pub(super) fn file(
        &mut self,
        source: &str,
        read: impl FnOnce(&mut Self) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        source.clone_into(&mut self.source);
        self.file_start = self.passages.len();
        let found_before = self.found();
        if let Err(error) = read(self) {
            self.passages.truncate(self.file_start);
            return Err(error);
        }
        if self.found() == found_before {
            return Err(SkipReason::NoText.into());
        }
        Ok(())
    }

    /// How much the readers have handed in, of any kind.
    fn found(&self) -> usize {
        self.passages.len() + self.skipped.len() + self.aliases.len()
    }

    /// Adds a text, in several passages if it is long.
    pub(super) fn add(
        &mut self,
        text: &str,
        labels: &Labels,
        location: &str,
    ) -> Result<(), ReadError> {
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
    ) -> Result<(), ReadError> {
        if self.passages.len() == MAX_PASSAGES {
            return Err(ReadError::Fatal(CorpusError::BadInput(format!(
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

    pub(super) fn skip_file(&mut self, name: &str, reason: SkipReason) {
        self.skipped.push(Skipped { name: name.to_owned(), reason });
    }

    /// Notes the parts of the current file that were left out for one reason, by their lines.
    pub(super) fn skip_lines(&mut self, lines: &[usize], reason: SkipReason) {
        let name = match lines {
            [] => return,
            [line] => format!("{}, line {line}", self.source),
            [line, rest @ ..] => format!("{}, line {line} and {} more", self.source, rest.len()),
        };
        self.skip_file(&name, reason);
    }

    pub(super) fn finish(mut self, name: &str) -> Result<Corpus, CorpusError> {
        if self.passages.is_empty() {
            let mut message = format!("{name}: no text could be read");
            for skipped in self.skipped.iter().take(REASONS_SHOWN) {
                message += &format!("; {}: {}", skipped.name, skipped.reason);
            }
            return Err(CorpusError::BadInput(message));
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
