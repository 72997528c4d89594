//! Keeps runs on disk, one file each, so that they outlive the process.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use questline_core::FORMAT;
use questline_core::id::RunId;
use questline_core::message::{DecodeError, decode, encode};
use questline_core::port::{Card, PortError, PortResult};
use serde::{Deserialize, Serialize};

use super::atomic::replace;
use super::entry::Entry;
use crate::disk::Disk;
use crate::missing::if_found;

/// The folder to which a file that is no run moves.
pub(super) const DAMAGED: &str = "damaged";

pub(super) struct Archive {
    disk: Arc<Disk>,
    folder: PathBuf,
    /// Held by the one process that may write. A reader has none.
    sole_writer: Option<File>,
}

#[derive(Serialize, Deserialize)]
struct Kept<Run> {
    format: u32,
    run: Run,
}

pub(super) fn failed(path: &Path, problem: impl std::fmt::Display) -> PortError {
    PortError::new("data folder", format!("{}: {problem}", path.display()))
}

pub(super) fn ids_in(folder: &Path) -> PortResult<HashSet<RunId>> {
    let unreadable = |error| failed(folder, error);
    let files = if_found(std::fs::read_dir(folder)).map_err(unreadable)?;
    let mut ids = HashSet::new();
    for file in files.into_iter().flatten() {
        let name = file.map_err(unreadable)?.file_name();
        ids.extend(name.to_str().and_then(|name| name.strip_suffix(".json")?.parse().ok()));
    }
    Ok(ids)
}

impl Archive {
    pub(super) fn for_reading(disk: Arc<Disk>) -> Self {
        Self { folder: disk.folder("runs"), disk, sole_writer: None }
    }

    pub(super) fn for_writing(disk: Arc<Disk>) -> PortResult<Self> {
        let archive = Self::for_reading(disk);
        let folder = &archive.folder;
        let lock =
            std::fs::create_dir_all(folder).and_then(|()| File::create(folder.join(".lock")));
        let lock = lock.map_err(|error| failed(folder, error))?;
        lock.try_lock().map_err(|_| failed(folder, "another `questline serve` is using it"))?;
        Ok(Self { sole_writer: Some(lock), ..archive })
    }

    /// Where the index is kept. A reader makes its own in memory.
    pub(super) fn index_path(&self) -> Option<PathBuf> {
        self.sole_writer.as_ref().map(|_| self.disk.folder("runs.sqlite"))
    }

    fn path(&self, id: &RunId) -> PathBuf {
        self.folder.join(format!("{id}.json"))
    }

    /// Changes whenever a file is added, replaced or removed.
    pub(super) fn changed_at(&self) -> String {
        let changed = std::fs::metadata(&self.folder).and_then(|about| about.modified());
        let since_1970 = changed.ok().and_then(|at| at.duration_since(std::time::UNIX_EPOCH).ok());
        since_1970.unwrap_or_default().as_nanos().to_string()
    }

    pub(super) fn path_aside(&self, id: &RunId) -> PathBuf {
        self.disk.folder(DAMAGED).join(format!("{id}.json"))
    }

    pub(super) fn ids(&self) -> PortResult<HashSet<RunId>> {
        ids_in(&self.folder)
    }

    pub(super) fn ids_set_aside(&self) -> PortResult<HashSet<RunId>> {
        ids_in(&self.disk.folder(DAMAGED))
    }

    /// Whether the run has a file, and none that can be read.
    pub(super) fn is_damaged(&self, id: &RunId) -> bool {
        let is_readable = self.read(id).is_ok_and(|run| run.is_some());
        !is_readable && (self.path(id).exists() || self.path_aside(id).exists())
    }

    /// `None` when there is no such run, or its file was damaged and has been set aside.
    pub(super) fn read(&self, id: &RunId) -> PortResult<Option<Entry>> {
        let path = self.path(id);
        let content = if_found(std::fs::read(&path)).map_err(|error| failed(&path, error))?;
        let Some(content) = content else { return Ok(None) };
        let damage = match decode::<Kept<Entry>>(&content) {
            Ok(Kept { run, .. }) => match Card::read(id, &run.spec.0, &run.state.0) {
                None => "its request or its state cannot be read".to_owned(),
                card => return Ok(Some(Entry { card, ..run })),
            },
            Err(error @ DecodeError::Newer(_)) => return Err(failed(&path, error)),
            Err(error) => error.to_string(),
        };
        self.set_aside(id, &damage).map_err(|error| failed(&path, error))?;
        Ok(None)
    }

    fn set_aside(&self, id: &RunId, damage: &str) -> io::Result<()> {
        if self.sole_writer.is_none() {
            tracing::warn!(run_id = %id, damage, "left out a damaged run");
            return Ok(());
        }
        let aside = self.disk.folder(DAMAGED);
        std::fs::create_dir_all(&aside)?;
        std::fs::rename(self.path(id), self.path_aside(id))?;
        tracing::warn!(run_id = %id, damage, folder = %aside.display(), "set a damaged run aside");
        Ok(())
    }

    fn change(&self, id: &RunId, act: impl FnOnce(&Path) -> io::Result<()>) -> PortResult<()> {
        if self.sole_writer.is_none() {
            return Err(failed(&self.folder, "it is open only for reading"));
        }
        let path = self.path(id);
        act(&path).map_err(|error| self.disk.failed(&path, &error))
    }

    pub(super) fn save(&self, id: &RunId, run: &Entry) -> PortResult<()> {
        self.change(id, |path| replace(path, &encode(&Kept { format: FORMAT, run })).map(drop))
    }

    pub(super) fn remove(&self, id: &RunId) -> PortResult<()> {
        self.change(id, |path| {
            if_found(std::fs::remove_file(self.path_aside(id)))?;
            if_found(std::fs::remove_file(path)).map(drop)
        })
    }
}
