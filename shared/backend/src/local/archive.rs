//! Keeps runs on disk, one file each, so that they outlive the process.

use std::collections::HashMap;
use std::fs::File;
use std::path::PathBuf;

use questline_core::FORMAT;
use questline_core::id::RunId;
use questline_core::message::{decode, encode};
use questline_core::port::{PortError, PortResult};
use serde::{Deserialize, Serialize};

use super::atomic::replace;
use super::entry::Entry;

pub(super) struct Archive {
    folder: PathBuf,
    _sole_user: File,
}

#[derive(Serialize, Deserialize)]
struct Kept<Run> {
    format: u32,
    run: Run,
}

fn failed(path: &std::path::Path, problem: impl std::fmt::Display) -> PortError {
    PortError::new("data folder", format!("{}: {problem}", path.display()))
}

impl Archive {
    pub(super) fn open(folder: PathBuf) -> PortResult<(Self, HashMap<RunId, Entry>)> {
        let lock =
            std::fs::create_dir_all(&folder).and_then(|()| File::create(folder.join(".lock")));
        let lock = lock.map_err(|error| failed(&folder, error))?;
        lock.try_lock().map_err(|_| failed(&folder, "another `questline serve` is using it"))?;
        let mut runs = HashMap::new();
        for file in std::fs::read_dir(&folder).map_err(|error| failed(&folder, error))? {
            let path = file.map_err(|error| failed(&folder, error))?.path();
            let Some(id) = path.file_stem().and_then(|name| name.to_str()?.parse().ok()) else {
                continue;
            };
            let content = std::fs::read(&path).map_err(|error| failed(&path, error))?;
            let kept: Kept<Entry> = decode(&content).map_err(|error| failed(&path, error))?;
            runs.insert(id, kept.run);
        }
        Ok((Self { folder, _sole_user: lock }, runs))
    }

    fn path(&self, id: &RunId) -> PathBuf {
        self.folder.join(format!("{id}.json"))
    }

    pub(super) fn save(&self, id: &RunId, run: &Entry) -> PortResult<()> {
        replace(&self.path(id), &encode(&Kept { format: FORMAT, run }))
            .map(drop)
            .map_err(|error| failed(&self.path(id), error))
    }

    pub(super) fn remove(&self, id: &RunId) -> PortResult<()> {
        std::fs::remove_file(self.path(id)).map_err(|error| failed(&self.path(id), error))
    }
}
