//! The files of runs and their index, kept in step. The files are the truth.

use std::collections::HashMap;
use std::path::Path;

use questline_core::id::RunId;
use questline_core::port::{PortError, PortResult};
use rusqlite::ErrorCode;

use super::archive::{Archive, failed};
use super::entry::Entry;
use super::index::Index;

/// A rebuild that is interrupted loses at most this many runs' work.
const RUNS_A_TRANSACTION: usize = 1_000;

/// With no archive, there is only an index in memory.
#[derive(Default)]
pub(super) struct Catalogue {
    archive: Option<Archive>,
    /// Opened at its first use.
    index: Option<Index>,
}

enum Trouble {
    Index(rusqlite::Error),
    Files(PortError),
}

impl From<rusqlite::Error> for Trouble {
    fn from(error: rusqlite::Error) -> Self {
        Self::Index(error)
    }
}

impl Catalogue {
    pub(super) fn of(archive: Archive) -> Self {
        Self { archive: Some(archive), index: None }
    }

    /// Whether a retired run can be read again after it has left memory.
    pub(super) fn has_files(&self) -> bool {
        self.archive.is_some()
    }

    /// Reads the runs that are not retired. Their index entries may be behind their files.
    pub(super) fn unfinished(&mut self) -> PortResult<HashMap<RunId, Entry>> {
        let mut runs = HashMap::new();
        for id in self.ask(Index::not_retired)? {
            let Some(run) = left_out_on_error(self.read(&id)) else { continue };
            // A full disk must not stop the start, and the run's next change indexes it again.
            if let Err(error) = self.enter(&id, &run) {
                tracing::warn!(run_id = %id, %error, "cannot index a run");
            }
            if run.retired_at.is_none() {
                runs.insert(id, run);
            }
        }
        Ok(runs)
    }

    pub(super) fn read(&mut self, id: &RunId) -> PortResult<Option<Entry>> {
        let Some(archive) = &self.archive else { return Ok(None) };
        let run = archive.read(id)?;
        if run.is_none() {
            self.ask(|index| index.remove(id))?;
        }
        Ok(run)
    }

    pub(super) fn damaged(&mut self) -> PortResult<Vec<RunId>> {
        let indexed = self.ask(Index::all)?;
        let Some(archive) = &self.archive else { return Ok(Vec::new()) };
        let mut unindexed = archive.ids()?;
        unindexed.extend(archive.ids_set_aside()?);
        for id in &indexed {
            unindexed.remove(id);
        }
        // A reader's index also lacks the runs that the writer has stored since.
        let mut damaged: Vec<_> =
            unindexed.into_iter().filter(|id| archive.is_damaged(id)).collect();
        damaged.sort();
        Ok(damaged)
    }

    /// For a run that has been stored again. A copy that stays does no harm, and goes with the run.
    pub(super) fn drop_damaged_copy(&self, id: &RunId) {
        if let Some(archive) = &self.archive {
            let _ = std::fs::remove_file(archive.path_aside(id));
        }
    }

    pub(super) fn save(&self, id: &RunId, run: &Entry) -> PortResult<()> {
        self.archive.as_ref().map_or(Ok(()), |archive| archive.save(id, run))
    }

    /// Brings the run's index entry up to date.
    pub(super) fn enter(&mut self, id: &RunId, run: &Entry) -> PortResult<()> {
        self.write(|index| index.put(id, run))
    }

    pub(super) fn remove(&mut self, id: &RunId) -> PortResult<()> {
        self.archive.as_ref().map_or(Ok(()), |archive| archive.remove(id))?;
        self.write(|index| index.remove(id))?;
        self.ask(Index::empty_log)
    }

    /// Changes the index, and notes the state of the folder that it now describes.
    fn write(&mut self, change: impl Fn(&Index) -> rusqlite::Result<()>) -> PortResult<()> {
        let changed_at = self.archive.as_ref().map(Archive::changed_at);
        self.ask(|index| {
            index.together(|| {
                change(index)?;
                changed_at.as_ref().map_or(Ok(()), |at| index.note_folder(at))
            })
        })
    }

    /// Uses the index. One that turns out to be damaged is made again from the files.
    pub(super) fn ask<T>(&mut self, act: impl Fn(&Index) -> rusqlite::Result<T>) -> PortResult<T> {
        let path = self.archive.as_ref().and_then(Archive::index_path);
        let mut result = self.try_once(path.as_deref(), &act);
        if let (Err(Trouble::Index(error)), Some(path)) = (&result, &path)
            && is_damage(error)
        {
            tracing::warn!(%error, "the index of runs is damaged, and is being made again");
            self.index = None;
            for file in [path.clone(), path.with_extension("sqlite-wal")] {
                // If it cannot be removed, the second attempt says what is wrong.
                let _ = std::fs::remove_file(file);
            }
            result = self.try_once(Some(path), &act);
        }
        result.map_err(|trouble| match trouble {
            Trouble::Files(error) => error,
            Trouble::Index(error) => PortError {
                is_full: error.sqlite_error_code() == Some(ErrorCode::DiskFull),
                ..failed(path.as_deref().unwrap_or("the index of runs".as_ref()), error)
            },
        })
    }

    fn try_once<T>(
        &mut self,
        path: Option<&Path>,
        act: impl Fn(&Index) -> rusqlite::Result<T>,
    ) -> Result<T, Trouble> {
        let index = match &mut self.index {
            Some(index) => index,
            closed => {
                let index = Index::open(path)?;
                if let Some(archive) = &self.archive {
                    catch_up(&index, archive)?;
                }
                closed.insert(index)
            }
        };
        Ok(act(index)?)
    }
}

fn is_damage(error: &rusqlite::Error) -> bool {
    let code = error.sqlite_error_code();
    matches!(code, Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

fn left_out_on_error(read: PortResult<Option<Entry>>) -> Option<Entry> {
    read.inspect_err(|error| tracing::warn!(%error, "left out a run")).ok()?
}

/// Indexes the files that the index lacks, and drops the entries that have no file. An unchanged folder is not listed.
fn catch_up(index: &Index, archive: &Archive) -> Result<(), Trouble> {
    if index.folder_changed_at()? == Some(archive.changed_at()) {
        return Ok(());
    }
    let mut unknown = archive.ids().map_err(Trouble::Files)?;
    let gone: Vec<_> = index.all()?.into_iter().filter(|id| !unknown.remove(id)).collect();
    index.together(|| gone.iter().try_for_each(|id| index.remove(id)))?;
    let unknown: Vec<_> = unknown.into_iter().collect();
    if unknown.len() >= RUNS_A_TRANSACTION {
        tracing::info!(runs = unknown.len(), "indexing the stored runs");
    }
    let enter = |id| left_out_on_error(archive.read(id)).map_or(Ok(()), |run| index.put(id, &run));
    for ids in unknown.chunks(RUNS_A_TRANSACTION) {
        index.together(|| ids.iter().try_for_each(enter))?;
    }
    Ok(index.note_folder(&archive.changed_at())?)
}
