use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use questline_core::request::{Language, Values};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

const CORPUS_TIERS: [&str; 4] = ["canon", "developer", "datamined", "community"];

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

    /// Reads `[TIER=]PATH`. An `=` after anything but a tier belongs to the path.
    pub(crate) fn corpus(text: &str) -> Self {
        let tiered = text.split_once('=').and_then(|(name, path)| {
            let tier =
                CORPUS_TIERS.into_iter().find(|tier| tier.eq_ignore_ascii_case(name.trim()))?;
            Some(Self::new(tier, path))
        });
        tiered.unwrap_or_else(|| Self::new(CORPUS_TIERS[0], text))
    }

    pub(crate) fn may_be_folder(&self) -> bool {
        CORPUS_TIERS.contains(&self.role.as_str())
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

    /// Adds a file in one of the pack's roles. A corpus's role is its tier, and it may be a folder.
    pub fn file(mut self, role: &str, path: impl Into<PathBuf>) -> Self {
        self.files.push(JobFile::new(role, path));
        self
    }

    /// Says which column holds a field. Join slot columns with commas.
    pub fn map(mut self, field: impl Into<String>, column: impl Into<String>) -> Self {
        self.map.insert(field.into(), column.into());
        self
    }

    /// States a fact. The report marks it as not measured.
    pub fn input(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.inputs.insert(key.into(), value.into());
        self
    }

    /// Changes one of the pack's settings, such as a threshold, for this job.
    pub fn setting(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.settings.insert(key.into(), value.into());
        self
    }
}

/// A job as a jobs file or an agent writes it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct JsonJob {
    /// The question or theory, in English or Vietnamese.
    query: Option<String>,
    title: Option<String>,
    pack: Option<String>,
    language: Option<Language>,
    /// The path of a match log.
    matches: Option<PathBuf>,
    tickets: Option<PathBuf>,
    /// Files or folders of game text, each as `[TIER=]PATH`.
    corpus: Option<Names>,
    /// Which column holds which field.
    map: Option<BTreeMap<String, Names>>,
    /// Stated facts, reported as not measured.
    inputs: Option<Values>,
    settings: Option<Values>,
    semantic: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum Names {
    One(String),
    Many(Vec<String>),
}

impl Names {
    fn into_list(self) -> Vec<String> {
        match self {
            Self::One(name) => vec![name],
            Self::Many(names) => names,
        }
    }
}

impl JsonJob {
    /// Paths are relative to `folder`, and `defaults` fills what is left out.
    pub(crate) fn job(self, folder: &Path, defaults: &Job) -> Result<Job, String> {
        let mut job = defaults.clone();
        job.query = self.query.unwrap_or(job.query);
        if job.query.trim().is_empty() {
            return Err("it needs a query".to_owned());
        }
        job.title = self.title;
        job.pack = self.pack.or(job.pack);
        job.language = self.language.or(job.language);
        job.files.extend(self.matches.map(|path| JobFile::new("matches", path)));
        job.files.extend(self.tickets.map(|path| JobFile::new("tickets", path)));
        job.files.extend(
            self.corpus
                .into_iter()
                .flat_map(Names::into_list)
                .map(|corpus| JobFile::corpus(&corpus)),
        );
        job.files.iter_mut().for_each(|file| file.path = folder.join(&file.path));
        job.map.extend(
            self.map
                .into_iter()
                .flatten()
                .map(|(field, names)| (field, names.into_list().join(","))),
        );
        job.inputs.extend(self.inputs.into_iter().flatten());
        job.settings.extend(self.settings.into_iter().flatten());
        job.semantic = self.semantic.unwrap_or(job.semantic);
        Ok(job)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_tier_is_split_from_a_corpus_path() {
        assert_eq!(JobFile::corpus("wiki"), JobFile::new("canon", "wiki"));
        assert_eq!(JobFile::corpus("Community=a=b"), JobFile::new("community", "a=b"));
        assert_eq!(JobFile::corpus("lang=en/text"), JobFile::new("canon", "lang=en/text"));
    }
}
