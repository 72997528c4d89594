//! What an unfinished batch has done, so that the same command resumes it.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use questline_core::id::ContentHash;
use questline_core::message::encode;
use serde::{Deserialize, Serialize};

use super::row::Row;
use crate::Error;

const NAME: &str = ".journal.jsonl";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    Batch(String),
    /// The hash covers the job and the content of its files.
    Done(ContentHash, Box<Row>),
}

pub(super) struct Journal {
    path: PathBuf,
    /// Locked while the batch runs.
    file: File,
    pub batch: String,
    done: HashMap<String, (ContentHash, Row)>,
}

impl Journal {
    pub(super) fn open(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(NAME);
        let unusable = |error| Error::in_file(&path, error);
        let mut file =
            File::options().read(true).append(true).create(true).open(&path).map_err(unusable)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::in_file(folder, "another batch is writing here"));
        }
        let mut content = Vec::new();
        file.read_to_end(&mut content).map_err(unusable)?;
        let mut batch = None;
        let mut done = HashMap::new();
        // A line that a kill cut short only means that its job runs again.
        for line in content.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice) {
            match line {
                Line::Batch(name) => batch = Some(name),
                Line::Done(job, row) => {
                    done.insert(row.id.clone(), (job, *row));
                }
            }
        }
        let is_new = batch.is_none();
        let batch = batch.unwrap_or_else(|| {
            format!("{}-{:08x}", chrono::Utc::now().format("%Y%m%d-%H%M%S"), rand::random::<u32>())
        });
        let journal = Self { path, file, batch, done };
        if is_new {
            journal.append(&Line::Batch(journal.batch.clone()))?;
        }
        Ok(journal)
    }

    pub(super) fn recall(&self, id: &str, job: &ContentHash) -> Option<&Row> {
        self.done.get(id).filter(|(done, _)| done == job).map(|(_, row)| row)
    }

    pub(super) fn note(&self, job: ContentHash, row: &Row) -> Result<(), Error> {
        self.append(&Line::Done(job, Box::new(row.clone())))
    }

    fn append(&self, line: &Line) -> Result<(), Error> {
        (&self.file)
            .write_all(&[b"\n", &encode(line)[..]].concat())
            .map_err(|error| Error::writing(&self.path, error))
    }

    pub(super) fn close(self) -> Result<(), Error> {
        std::fs::remove_file(&self.path).map_err(|error| Error::writing(&self.path, error))
    }
}
