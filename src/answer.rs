//! A finished run, and saving its files.

use std::collections::BTreeMap;
use std::path::Path;

use bytes::Bytes;
use questline_api::RunView;
use questline_report::Report;
use serde::de::DeserializeOwned;

use crate::Error;
use crate::text_file::{self, WriteError};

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
        Ok(self.try_save(folder.as_ref())?)
    }

    /// A failure leaves none of the files, since some of them would pass for a whole report.
    pub(crate) fn try_save(&self, folder: &Path) -> Result<(), WriteError> {
        if let Some(name) = self.files.keys().find(|name| !is_plain_name(name)) {
            let problem = format!("the run has a file named {name:?}, which cannot be saved");
            return Err(WriteError::at(folder)(std::io::Error::other(problem)));
        }
        let is_new = !folder.exists();
        std::fs::create_dir_all(folder).map_err(WriteError::at(folder))?;
        remove_listed(folder)?;
        let names: Vec<&str> = self.files.keys().map(String::as_str).collect();
        let write =
            |name: &str, content: &[u8]| text_file::try_replace(&folder.join(name), content);
        let saved = write(SAVED_LIST, names.join("\n").as_bytes())
            .and_then(|()| self.files.iter().try_for_each(|(name, content)| write(name, content)));
        if saved.is_err() {
            // The first error is the one to report.
            let _ = remove_listed(folder);
            if is_new {
                let _ = std::fs::remove_dir(folder);
            }
        }
        saved
    }
}

/// Removes what an earlier answer saved: an old report beside new figures, or in place of a failure, would mislead.
pub(crate) fn remove_saved(folder: &Path) -> Result<(), Error> {
    Ok(remove_listed(folder)?)
}

fn remove_listed(folder: &Path) -> Result<(), WriteError> {
    let Ok(names) = std::fs::read_to_string(folder.join(SAVED_LIST)) else { return Ok(()) };
    for name in names.lines().filter(|name| is_plain_name(name)).chain([SAVED_LIST]) {
        match std::fs::remove_file(folder.join(name)) {
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
                return Err(WriteError::at(&folder.join(name))(error));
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
