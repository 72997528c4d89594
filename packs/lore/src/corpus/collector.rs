//! Gathers what the readers find, and gives each passage its id.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use questline_core::monitor::Monitor;

use super::branches::{self, Branches};
use super::error::{CorpusError, ReadError};
use super::options::Rules;
use super::passage::{Corpus, Flow, FormatUse, Passage};
use super::preset::{FieldNames, Preset, Syntax};
use super::skip::{SkipReason, Skipped};
use super::struck::Strokes;
use super::{code, split};

pub(super) const MAX_PASSAGES: usize = 2_000_000;
/// Every passage repeats its title and location, so an outsized one would multiply.
const MAX_LABEL_CHARS: usize = 300;
const FIELDS_LISTED: usize = 20;

/// What a reader knows about a text, besides the text.
#[derive(Debug, Clone, Default)]
pub(super) struct Labels {
    /// The file's own name for the text. It keeps the id stable when the file is edited.
    pub(super) key: Option<String>,
    pub(super) title: Option<String>,
    pub(super) speaker: Option<String>,
    pub(super) scene: Option<String>,
    pub(super) flow: Flow,
    pub(super) looks_like_code: bool,
}

/// What one pass over a corpus keeps.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keeps {
    /// Files are only measured.
    Nothing,
    /// Each passage is kept empty.
    Count,
    Passages,
}

pub(super) struct Collector<'a> {
    pub(super) keeps: Keeps,
    /// The unpacked size of the files that are for a reader.
    pub(super) bytes_read: u64,
    monitor: &'a dyn Monitor,
    rules: &'a Rules,
    /// An inspection stops at this many passages.
    pub(super) enough_passages: Option<usize>,
    passages: Vec<Passage>,
    skipped: Vec<Skipped>,
    aliases: BTreeSet<(String, String)>,
    formats: Vec<FormatUse>,
    /// A script may name its speakers by variables that another file defines.
    speaker_names: HashMap<String, Option<String>>,
    file: CurrentFile,
}

#[derive(Default)]
struct CurrentFile {
    source: String,
    /// Where its passages begin.
    start: usize,
    format: FormatUse,
    records_skipped: usize,
}

impl<'a> Collector<'a> {
    pub(super) fn new(rules: &'a Rules, monitor: &'a dyn Monitor, keeps: Keeps) -> Self {
        Self {
            keeps,
            bytes_read: 0,
            monitor,
            rules,
            enough_passages: None,
            passages: Vec::new(),
            skipped: Vec::new(),
            aliases: BTreeSet::new(),
            formats: Vec::new(),
            speaker_names: HashMap::default(),
            file: CurrentFile::default(),
        }
    }

    pub(super) fn check(&self) -> Result<(), ReadError> {
        self.monitor.check()?;
        if self.enough_passages.is_some_and(|enough| self.passages.len() >= enough) {
            return Err(ReadError::Enough);
        }
        Ok(())
    }

    pub(super) fn rules(&self) -> &'a Rules {
        self.rules
    }

    /// Runs a reader over one file. A file that fails leaves no passages behind.
    pub(super) fn file(
        &mut self,
        source: &str,
        format: &str,
        read: impl FnOnce(&mut Self) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        self.file = CurrentFile {
            source: source.to_owned(),
            start: self.passages.len(),
            ..CurrentFile::default()
        };
        self.name_format(format);
        let found_before = self.found();
        let outcome = read(self);
        if let Err(ReadError::Skip(_)) = outcome {
            self.passages.truncate(self.file.start);
            return outcome;
        }
        if let count @ 1.. = self.file.records_skipped {
            self.skip_file(source, SkipReason::RecordsNeverShown { count });
        }
        if outcome.is_ok() && self.found() == found_before {
            return Err(SkipReason::NoText.into());
        }
        self.count_format();
        outcome
    }

    /// How much the readers have handed in, of any kind.
    fn found(&self) -> usize {
        self.passages.len() + self.skipped.len() + self.aliases.len() + self.speaker_names.len()
    }

    fn count_format(&mut self) {
        let own = std::mem::take(&mut self.file.format);
        let is_alike = |other: &FormatUse| other.format == own.format && other.preset == own.preset;
        let index = self.formats.iter().position(is_alike).unwrap_or(self.formats.len());
        if index == self.formats.len() {
            self.formats.push(FormatUse {
                format: own.format,
                preset: own.preset,
                ..FormatUse::default()
            });
        }
        let total = &mut self.formats[index];
        total.files += 1;
        total.passages += self.passages.len() - self.file.start;
        let room = FIELDS_LISTED - total.fields_left_out.len();
        total.fields_left_out.extend(own.fields_left_out.into_iter().take(room));
    }

    pub(super) fn name_format(&mut self, name: &str) {
        name.clone_into(&mut self.file.format.format);
    }

    pub(super) fn name_preset(&mut self, name: &str) {
        self.file.format.preset = Some(name.to_owned());
    }

    /// Finds the preset for the current file, and notes it for the report.
    pub(super) fn preset_for(&mut self, syntax: Syntax, fields: &FieldNames) -> &'a Preset {
        let preset = self.rules.preset_for(syntax, fields);
        if preset.is_named() {
            self.name_preset(&preset.name);
        }
        preset
    }

    pub(super) fn leave_out_field(&mut self, name: &str) {
        let listed = &mut self.file.format.fields_left_out;
        if listed.len() < FIELDS_LISTED {
            listed.insert(clipped(name));
        }
    }

    /// Counts a record that the game never shows.
    pub(super) fn skip_record(&mut self) {
        self.file.records_skipped += 1;
    }

    /// A variable without a name stands for the narrator.
    pub(super) fn name_speaker(&mut self, variable: &str, name: Option<String>) {
        // A name that the player types has no letters here, so the variable says more.
        if name.as_ref().is_none_or(|name| name.contains(char::is_alphanumeric)) {
            self.speaker_names.insert(variable.to_owned(), name);
        }
    }

    /// Adds a text: each of its wordings, and a long one in several passages.
    pub(super) fn add(
        &mut self,
        text: &str,
        labels: &Labels,
        location: &str,
    ) -> Result<(), ReadError> {
        if !text.contains(branches::MARKS) {
            return self.add_wording(text, labels, location);
        }
        let labels = Labels { flow: labels.flow.max(Flow::Branch), ..labels.clone() };
        for wording in Branches::default().wordings(text) {
            self.add_wording(&wording.text, &labels, location)?;
        }
        Ok(())
    }

    fn add_wording(
        &mut self,
        text: &str,
        labels: &Labels,
        location: &str,
    ) -> Result<(), ReadError> {
        if !text.chars().any(|c| c.is_alphanumeric()) && !is_morse(text) {
            return self.check();
        }
        let looks_like_code = labels.looks_like_code || code::has_makers_note(text);
        let labels = &Labels { looks_like_code, ..labels.clone() };
        let parts = split::quotable(text);
        let mut strokes = Strokes::default();
        for (index, part) in parts.iter().enumerate() {
            let ordinal = self.passages.len() - self.file.start + 1;
            let key = labels.key.as_deref().map_or_else(|| ordinal.to_string(), clipped);
            let mut location = clipped(location);
            if parts.len() > 1 {
                location += &format!(", part {} of {}", index + 1, parts.len());
            }
            location += match labels.flow {
                Flow::Main => "",
                Flow::Branch => ", branch",
                Flow::Choice => ", choice",
            };
            self.add_verbatim(self.id_for(&key), strokes.spell_out(part).trim(), labels, location)?;
        }
        Ok(())
    }

    pub(super) fn id_for(&self, key: &str) -> String {
        format!("{}#{key}", self.file.source)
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
                self.file.source
            ))));
        }
        if self.keeps == Keeps::Count {
            self.passages.push(Passage::default());
            return self.check();
        }
        let label = |label: &Option<String>| {
            label.as_deref().map(str::trim).filter(|label| !label.is_empty()).map(clipped)
        };
        self.passages.push(Passage {
            id,
            title: label(&labels.title),
            speaker: label(&labels.speaker),
            scene: label(&labels.scene),
            flow: labels.flow,
            looks_like_code: labels.looks_like_code,
            source: self.file.source.clone(),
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
            [line] => format!("{}, line {line}", self.file.source),
            [line, rest @ ..] => {
                format!("{}, line {line} and {} more", self.file.source, rest.len())
            }
        };
        self.skip_file(&name, reason);
    }

    pub(super) fn finish(mut self) -> Corpus {
        for passage in self.passages.iter_mut().filter(|passage| passage.scene.is_some()) {
            if let Some(name) =
                passage.speaker.as_ref().and_then(|variable| self.speaker_names.get(variable))
            {
                passage.speaker.clone_from(name);
            }
        }
        number_repeated_ids(&mut self.passages);
        let aliases = self.aliases.into_iter().collect();
        Corpus { passages: self.passages, skipped: self.skipped, aliases, formats: self.formats }
    }
}

/// The first holder of an id keeps it; later ones get `~2`, `~3` and so on.
fn number_repeated_ids(passages: &mut [Passage]) {
    let given: HashSet<&str> = passages.iter().map(|passage| passage.id.as_str()).collect();
    if given.len() == passages.len() {
        return;
    }
    let given: HashSet<String> = given.into_iter().map(str::to_owned).collect();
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

/// A label of bounded length, without the readers' marks.
fn clipped(label: &str) -> String {
    let label = &Strokes::default().spell_out(label).replace(branches::MARKS, " ");
    match label.char_indices().nth(MAX_LABEL_CHARS) {
        Some((end, _)) => format!("{}…", &label[..end]),
        None => label.to_owned(),
    }
}

/// Dots and dashes may be a message, unlike a rule or a row of stars.
fn is_morse(text: &str) -> bool {
    text.contains(['.', '·', '•']) && text.contains(['-', '−', '–']) && text.trim().contains(' ')
}
