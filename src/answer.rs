//! A finished run, and saving its files.

use std::collections::BTreeMap;
use std::path::Path;

use bytes::Bytes;
use questline_api::RunView;
use questline_report::Report;
use serde::de::DeserializeOwned;

use crate::{Error, text_file};

/// Lists what was saved in a folder, so that the next save can remove those files and no others.
const SAVED_LIST: &str = ".questline-files";

/// A finished run, with its report and other files.
#[derive(Debug, Clone)]
pub struct Answer {
    pub(crate) run: RunView,
    pub(crate) files: BTreeMap<String, Bytes>,
}

impl Answer {
    /// The run's status, verdict and steps.
    pub fn run(&self) -> &RunView {
        &self.run
    }

    /// The content of `report.json`.
    pub fn report(&self) -> Result<Report, Error> {
        self.report_of()
    }

    pub(crate) fn report_of<Output: DeserializeOwned>(&self) -> Result<Report<Output>, Error> {
        let json = self
            .file("report.json")
            .ok_or_else(|| Error::failed("this pack writes no report.json"))?;
        serde_json::from_slice(json).map_err(|error| Error::Failed(format!("report.json: {error}")))
    }

    /// The content of `report.md`, if the pack writes one.
    pub fn markdown(&self) -> Option<&str> {
        str::from_utf8(self.file("report.md")?).ok()
    }

    /// One of the run's `files`, such as `ratings.csv`.
    pub fn file(&self, name: &str) -> Option<&[u8]> {
        self.files.get(name).map(Bytes::as_ref)
    }

    /// Writes every file into a folder, in place of those that an earlier answer saved there.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let folder = folder.as_ref();
        if let Some(name) = self.files.keys().find(|name| !is_plain_name(name)) {
            return Err(Error::Failed(format!(
                "the run has a file named {name:?}, which cannot be saved"
            )));
        }
        std::fs::create_dir_all(folder).map_err(|error| Error::writing(folder, error))?;
        remove_saved(folder)?;
        let names: Vec<&str> = self.files.keys().map(String::as_str).collect();
        let list = folder.join(SAVED_LIST);
        std::fs::write(&list, names.join("\n")).map_err(|error| Error::writing(&list, error))?;
        self.files
            .iter()
            .try_for_each(|(name, content)| text_file::replace(&folder.join(name), content))
    }
}

/// Removes what an earlier answer saved: an old report beside new figures, or in place of a failure, would mislead.
pub(crate) fn remove_saved(folder: &Path) -> Result<(), Error> {
    let Ok(names) = std::fs::read_to_string(folder.join(SAVED_LIST)) else { return Ok(()) };
    for name in names.lines().filter(|name| is_plain_name(name)).chain([SAVED_LIST]) {
        match std::fs::remove_file(folder.join(name)) {
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
                return Err(Error::writing(&folder.join(name), error));
            }
            _ => {}
        }
    }
    Ok(())
}

pub(crate) fn is_saved(folder: &Path) -> bool {
    folder.join(SAVED_LIST).exists()
}

/// It names a visible entry directly inside a folder.
pub(crate) fn is_plain_name(name: &str) -> bool {
    !name.is_empty()
        && !name.starts_with('.')
        && !name.contains(|c: char| c.is_control() || matches!(c, '/' | '\\'))
}
