//! The knowledge base as files: JSON Lines and BibTeX, which come back whole, and Markdown to read.

mod bibtex;
mod markdown;

use std::path::Path;

use questline_knowledge::Source;

use crate::{Error, text_file};

const MAX_FILE_BYTES: u64 = 128 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    #[value(alias = "json")]
    Jsonl,
    #[value(alias = "bib")]
    Bibtex,
    #[value(alias = "md")]
    Markdown,
}

impl Format {
    pub(crate) fn of(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "bib" | "bibtex" => Self::Bibtex,
            "md" => Self::Markdown,
            _ => Self::Jsonl,
        }
    }

    pub(crate) fn write(self, entries: &[Source], version: &str) -> String {
        match self {
            Self::Jsonl => {
                entries.iter().map(|entry| serde_json::json!(entry).to_string() + "\n").collect()
            }
            Self::Bibtex => entries.iter().map(bibtex::write).collect(),
            Self::Markdown => markdown::write(entries, version),
        }
    }
}

/// `pack` is for BibTeX entries that name none.
pub(crate) fn read(path: &Path, pack: Option<&str>) -> Result<Vec<Source>, Error> {
    let text = text_file::read(path, MAX_FILE_BYTES)?;
    let entries = match Format::of(path) {
        Format::Jsonl => read_json(&text),
        Format::Bibtex => bibtex::read(&text, pack),
        Format::Markdown => {
            Err("the Markdown export is for reading; import the JSON Lines or BibTeX export"
                .to_owned())
        }
    };
    entries.map_err(|problem| Error::in_file(path, problem))
}

/// One entry after another, or a list of them.
pub(crate) fn read_json(text: &str) -> Result<Vec<Source>, String> {
    let entries = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text),
        false => serde_json::Deserializer::from_str(text).into_iter().collect(),
    };
    entries.map_err(|error| error.to_string())
}
