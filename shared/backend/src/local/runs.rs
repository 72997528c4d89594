//! The router's side of the store, in memory.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use async_trait::async_trait;
use questline_core::Timestamp;
use questline_core::id::RunId;
use questline_core::port::{
    Admission, Change, Creation, Epoch, PortResult, Progress, RunFilter, RunStore, Snapshot,
};

use super::archive::Archive;
use super::atomic::lock;
use super::entry::{Entry, Text};

#[derive(Default)]
pub(super) struct MemoryStore {
    pub(super) tables: Mutex<Tables>,
    archive: Option<Archive>,
}

#[derive(Default)]
pub(super) struct Tables {
    pub(super) runs: HashMap<RunId, Entry>,
    due: HashMap<RunId, Timestamp>,
    epoch: Option<Epoch>,
}

impl MemoryStore {
    pub(super) fn kept_in(folder: std::path::PathBuf) -> PortResult<Self> {
        let (archive, runs) = Archive::open(folder)?;
        Ok(Self {
            tables: Mutex::new(Tables { runs, ..Tables::default() }),
            archive: Some(archive),
        })
    }

    fn save(&self, id: &RunId, run: &Entry) -> PortResult<()> {
        self.archive.as_ref().map_or(Ok(()), |archive| archive.save(id, run))
    }

    pub(super) fn discard_outputs(&self, id: &RunId) {
        self.with_run(id, |run| run.outputs.clear());
    }

    pub(super) fn with_run<T>(&self, id: &RunId, act: impl FnOnce(&mut Entry) -> T) -> Option<T> {
        lock(&self.tables).runs.get_mut(id).map(act)
    }
}

#[async_trait]
impl RunStore for MemoryStore {
    async fn create(
        &self,
        id: &RunId,
        spec: &[u8],
        change: &Change,
        admission: Admission,
    ) -> PortResult<Creation> {
        let tables = &mut *lock(&self.tables);
        if tables.runs.contains_key(id) {
            return Ok(Creation::Exists);
        }
        let in_window =
            tables.due.keys().filter_map(|id| tables.runs.get(id)?.counts_against.as_ref());
        let in_window = in_window.filter(|&batch| Some(batch) == change.batch.as_ref()).count();
        if !admission.has_room || (change.batch.is_some() && in_window >= admission.batch_window) {
            return Ok(Creation::Full);
        }
        let mut entry = Entry {
            spec: Text(spec.to_vec()),
            created_at: admission.created_at,
            counts_against: change.batch.clone(),
            ..Default::default()
        };
        entry.apply(change);
        self.save(id, &entry)?;
        tables.runs.insert(id.clone(), entry);
        tables.due.insert(id.clone(), change.due);
        Ok(Creation::Created)
    }

    async fn load(&self, id: &RunId) -> PortResult<Option<Snapshot>> {
        Ok(self.with_run(id, |run| Snapshot {
            version: run.version(),
            spec: run.spec.0.clone(),
            state: run.state.0.clone(),
            receipt: run.receipt.clone(),
            outcomes: run
                .slots
                .iter()
                .filter_map(|(&step, slot)| Some((step, slot.outcome.clone()?)))
                .collect(),
        }))
    }

    async fn commit(&self, id: &RunId, version: u64, change: &Change) -> PortResult<bool> {
        let mut tables = lock(&self.tables);
        let Some(run) = tables.runs.get_mut(id).filter(|run| run.version() == version) else {
            return Ok(false);
        };
        run.apply(change);
        let saved = self.save(id, run);
        tables.due.insert(id.clone(), change.due);
        saved.map(|()| true)
    }

    async fn note_receipt(&self, id: &RunId, receipt: &[u8]) -> PortResult<()> {
        self.with_run(id, |run| run.receipt = Some(receipt.to_vec()));
        Ok(())
    }

    /// The run goes when it is trimmed.
    async fn retire(
        &self,
        id: &RunId,
        version: u64,
        receipt: &[u8],
        _retention: Duration,
    ) -> PortResult<()> {
        let mut tables = lock(&self.tables);
        if let Some(run) = tables.runs.get_mut(id).filter(|run| run.version() == version) {
            run.receipt = Some(receipt.to_vec());
            run.retired_at.get_or_insert_with(questline_core::now);
            self.save(id, run)?;
            tables.due.remove(id);
        }
        Ok(())
    }

    async fn forget(&self, id: &RunId) -> PortResult<()> {
        lock(&self.tables).due.remove(id);
        Ok(())
    }

    async fn events(&self, id: &RunId, after: u64, through: u64) -> PortResult<Vec<Vec<u8>>> {
        let between = |run: &mut Entry| {
            run.events
                .iter()
                .take(through as usize)
                .skip(after as usize)
                .map(|events| events.0.clone())
                .collect()
        };
        Ok(self.with_run(id, between).unwrap_or_default())
    }

    async fn output(&self, id: &RunId, step: usize) -> PortResult<Option<Vec<u8>>> {
        Ok(self.with_run(id, |run| run.outputs.get(&step).map(|output| output.0.clone())).flatten())
    }

    async fn progress(&self, id: &RunId, steps: usize) -> PortResult<Vec<Option<Progress>>> {
        let of_step = |step| {
            let held = |run: &mut Entry| {
                Some(run.slots.get(&step).filter(|slot| slot.holder.is_some())?.progress.clone())
            };
            self.with_run(id, held).flatten()
        };
        Ok((0..steps).map(of_step).collect())
    }

    async fn take_due(
        &self,
        now: Timestamp,
        next: Timestamp,
        limit: usize,
    ) -> PortResult<Vec<RunId>> {
        let mut tables = lock(&self.tables);
        let due = tables.due.iter_mut().filter(|(_, at)| **at <= now).take(limit * RunId::SHARDS);
        let put_off = |(id, at): (&RunId, &mut Timestamp)| {
            *at = next;
            id.clone()
        };
        Ok(due.map(put_off).collect())
    }

    async fn recover(&self, epoch: Epoch, since: Timestamp) -> PortResult<()> {
        let Tables { runs, due, epoch: recorded } = &mut *lock(&self.tables);
        if recorded.replace(epoch) != Some(epoch) {
            let recent = runs.iter().filter(|(_, run)| run.retired_at.is_none_or(|at| at >= since));
            due.extend(recent.map(|(id, _)| (id.clone(), 0)));
        }
        Ok(())
    }

    async fn active(&self) -> PortResult<usize> {
        Ok(lock(&self.tables).due.len())
    }

    async fn list(&self, filter: RunFilter) -> PortResult<Vec<RunId>> {
        let tables = lock(&self.tables);
        let is_wanted = |run: &Entry| {
            (run.is_dead || !filter.dead_only)
                && filter.before.is_none_or(|before| run.created_at < before)
        };
        let mut runs: Vec<_> = tables.runs.iter().filter(|(_, run)| is_wanted(run)).collect();
        runs.sort_by_key(|&(id, run)| std::cmp::Reverse((run.created_at, id)));
        Ok(runs.into_iter().take(filter.limit).map(|(id, _)| id.clone()).collect())
    }

    async fn trim(&self, retired_before: Timestamp) -> PortResult<()> {
        let mut tables = lock(&self.tables);
        let mut expired =
            tables.runs.extract_if(|_, run| run.retired_at.is_some_and(|at| at <= retired_before));
        expired.try_for_each(|(id, _)| {
            self.archive.as_ref().map_or(Ok(()), |archive| archive.remove(&id))
        })
    }

    async fn check(&self) -> PortResult<()> {
        Ok(())
    }
}
