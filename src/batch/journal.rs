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
    /// A job began to run in this process. Without a `Left` after it, the process died meanwhile.
    Entered(String, ContentHash),
    Left(String),
}

/// Notes, when it is dropped, that the process outlived a job.
pub(super) struct Running<'a> {
    journal: &'a Journal,
    id: &'a str,
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        // Without this line, the job only runs alone next time.
        let _ = self.journal.append(&Line::Left(self.id.to_owned()));
    }
}

pub(super) struct Journal {
    path: PathBuf,
    /// Locked while the batch runs.
    file: File,
    pub batch: String,
    done: HashMap<String, (ContentHash, Row)>,
    /// By id: the job as it last ran, and how often the process died while it did.
    deaths: HashMap<String, (ContentHash, u32)>,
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
        let mut deaths = HashMap::new();
        // A line that a kill cut short only means that its job runs again.
        for line in content.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice) {
            match line {
                Line::Batch(name) => batch = Some(name),
                Line::Done(job, row) => {
                    deaths.remove(&row.id);
                    done.insert(row.id.clone(), (job, *row));
                }
                Line::Entered(id, job) => {
                    let earlier = deaths.remove(&id).filter(|(earlier, _)| *earlier == job);
                    let count: u32 = earlier.map_or(0, |(_, count)| count);
                    deaths.insert(id, (job, count + 1));
                }
                Line::Left(id) => {
                    deaths.entry(id).and_modify(|(_, count)| *count = count.saturating_sub(1));
                }
            }
        }
        let is_new = batch.is_none();
        let batch = batch.unwrap_or_else(|| {
            format!("{}-{:08x}", chrono::Utc::now().format("%Y%m%d-%H%M%S"), rand::random::<u32>())
        });
        let journal = Self { path, file, batch, done, deaths };
        if is_new {
            journal.append(&Line::Batch(journal.batch.clone()))?;
        }
        Ok(journal)
    }

    pub(super) fn recall(&self, id: &str, job: &ContentHash) -> Option<&Row> {
        self.done.get(id).filter(|(done, _)| done == job).map(|(_, row)| row)
    }

    /// How often the process died while a job of this id ran.
    pub(super) fn deaths(&self, id: &str) -> u32 {
        self.deaths.get(id).map_or(0, |(_, count)| *count)
    }

    /// Whether those deaths were of this very job, and not of one that has been edited since.
    pub(super) fn died_in(&self, id: &str, job: &ContentHash) -> bool {
        self.deaths.get(id).is_some_and(|(earlier, _)| earlier == job)
    }

    pub(super) fn enter<'a>(
        &'a self,
        id: &'a str,
        job: &ContentHash,
    ) -> Result<Running<'a>, Error> {
        self.append(&Line::Entered(id.to_owned(), job.clone()))?;
        Ok(Running { journal: self, id })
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
