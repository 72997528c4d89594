//! What a user asks for, before its files are read.

use std::collections::BTreeMap;
use std::path::PathBuf;

use questline_core::request::{Language, Values};
use serde_json::Value;

/// A question, and the files on this machine to answer it from.
#[derive(Debug, Clone, Default, PartialEq)]
#[must_use]
pub struct Job {
    pub(crate) query: String,
    pub(crate) title: Option<String>,
    pub(crate) pack: Option<String>,
    pub(crate) language: Option<Language>,
    pub(crate) files: Vec<JobFile>,
    pub(crate) map: BTreeMap<String, String>,
    pub(crate) inputs: Values,
    pub(crate) settings: Values,
    pub(crate) semantic: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct JobFile {
    pub(crate) role: String,
    pub(crate) path: PathBuf,
}

impl JobFile {
    pub(crate) fn new(role: &str, path: impl Into<PathBuf>) -> Self {
        Self { role: role.to_owned(), path: path.into() }
    }
}

impl Job {
    /// A job with no files yet.
    pub fn new(question: impl Into<String>) -> Self {
        Self { query: question.into(), ..Self::default() }
    }

    /// Names the game, for the report.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// The planner chooses the pack when this is not called.
    pub fn pack(self, pack: impl Into<String>) -> Self {
        Self { pack: Some(pack.into()), ..self }
    }

    /// The report is in the question's language when this is not called.
    pub fn language(self, language: Language) -> Self {
        Self { language: Some(language), ..self }
    }

    /// Adds a match log.
    pub fn matches(self, path: impl Into<PathBuf>) -> Self {
        self.file("matches", path)
    }

    /// Adds a file of queue tickets.
    pub fn tickets(self, path: impl Into<PathBuf>) -> Self {
        self.file("tickets", path)
    }

    /// Adds a file in one of the pack's roles. A corpus's role is its tier.
    ///
    /// Where the role allows, it may be a folder, a pattern such as `logs/*.csv`, or an `s3://` prefix.
    pub fn file(mut self, role: &str, path: impl Into<PathBuf>) -> Self {
        self.files.push(JobFile::new(role, path));
        self
    }

    /// Says which column holds a field. Join slot columns with commas.
    pub fn map(mut self, field: impl Into<String>, column: impl Into<String>) -> Self {
        self.map.insert(field.into(), column.into());
        self
    }

    /// Gives one of the pack's inputs: a choice such as `where` or `compare`, or a stated fact.
    ///
    /// The report marks a stated fact as not measured.
    pub fn input(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.inputs.insert(key.into(), value.into());
        self
    }

    /// Changes one of the pack's settings, such as a threshold, for this job.
    pub fn setting(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.settings.insert(key.into(), value.into());
        self
    }

    /// Adds the files of `defaults` in each role that this job leaves out.
    pub(crate) fn add_default_files(&mut self, defaults: &Self) {
        let is_left_out = |file: &&JobFile| self.files.iter().all(|own| own.role != file.role);
        let added: Vec<_> = defaults.files.iter().filter(is_left_out).cloned().collect();
        self.files.extend(added);
    }
}
