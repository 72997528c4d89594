//! The router's side of the store, in one process.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use questline_core::Timestamp;
use questline_core::id::{ContentHash, RunId};
use questline_core::port::{
    Admission, Card, Change, Creation, Epoch, Found, PortResult, Progress, Room, RunFilter,
    RunStore, Search, Snapshot,
};

use super::archive::Archive;
use super::atomic::lock;
use super::catalogue::Catalogue;
use super::entry::{Entry, Text};

#[derive(Default)]
pub(super) struct MemoryStore {
    pub(super) tables: Mutex<Tables>,
}

#[derive(Default)]
pub(super) struct Tables {
    /// Where runs have files, only those that are not retired.
    pub(super) runs: HashMap<RunId, Entry>,
    pub(super) catalogue: Catalogue,
    due: HashMap<RunId, Timestamp>,
    epoch: Option<Epoch>,
}

impl Tables {
    fn look<T>(&mut self, id: &RunId, look: impl FnOnce(&Entry) -> T) -> PortResult<Option<T>> {
        match self.runs.get(id) {
            Some(run) => Ok(Some(look(run))),
            None => Ok(self.catalogue.read(id)?.as_ref().map(look)),
        }
    }

    /// Changes a run, which is then in memory unless it is retired and has a file.
    fn change<T>(
        &mut self,
        id: &RunId,
        change: impl FnOnce(&mut Entry, &mut Self) -> PortResult<T>,
    ) -> PortResult<Option<T>> {
        let held = self.runs.remove(id);
        let found = if held.is_some() { held } else { self.catalogue.read(id)? };
        let Some(mut run) = found else { return Ok(None) };
        let result = change(&mut run, self);
        if run.retired_at.is_none() || result.is_err() || !self.catalogue.has_files() {
            self.runs.insert(id.clone(), run);
        }
        result.map(Some)
    }

    fn remove(&mut self, id: &RunId) -> PortResult<()> {
        self.catalogue.remove(id)?;
        self.runs.remove(id);
        self.due.remove(id);
        Ok(())
    }

    fn active_in(&self, batch: &ContentHash) -> usize {
        let batches = self.due.keys().filter_map(|id| self.runs.get(id)?.counts_against.as_ref());
        batches.filter(|&other| other == batch).count()
    }
}

impl MemoryStore {
    pub(super) fn kept_in(archive: Archive) -> PortResult<Self> {
        let mut catalogue = Catalogue::of(archive);
        let runs = catalogue.unfinished()?;
        Ok(Self { tables: Mutex::new(Tables { runs, catalogue, ..Tables::default() }) })
    }

    pub(super) fn discard_outputs(&self, id: &RunId) {
        self.with_run(id, |run| run.outputs.clear());
    }

    /// Only for a run that is in memory.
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
        if tables.look(id, |_| ())?.is_some() {
            return Ok(Creation::Exists);
        }
        let batch = change.batch.as_ref().filter(|_| !change.has_ended);
        if !admission.has_room
            || batch.is_some_and(|batch| tables.active_in(batch) >= admission.batch_window)
        {
            return Ok(Creation::Full);
        }
        let mut entry = Entry {
            spec: Text(spec.to_vec()),
            created_at: admission.created_at,
            counts_against: batch.cloned(),
            ..Default::default()
        };
        entry.apply(change);
        entry.card = entry.card.or_else(|| Card::read(id, spec, &change.state));
        tables.catalogue.save(id, &entry)?;
        if let Err(error) = tables.catalogue.enter(id, &entry) {
            // The index is failing, but the file is removed first.
            let _ = tables.catalogue.remove(id);
            return Err(error);
        }
        tables.catalogue.drop_damaged_copy(id);
        tables.runs.insert(id.clone(), entry);
        tables.due.insert(id.clone(), change.due);
        Ok(Creation::Created)
    }

    async fn load(&self, id: &RunId) -> PortResult<Option<Snapshot>> {
        lock(&self.tables).look(id, |run| Snapshot {
            version: run.version(),
            spec: run.spec.0.clone(),
            state: run.state.0.clone(),
            receipt: run.receipt.clone().map(|receipt| receipt.0),
            outcomes: run
                .slots
                .iter()
                .filter_map(|(&step, slot)| Some((step, slot.outcome.clone()?)))
                .collect(),
        })
    }

    async fn commit(&self, id: &RunId, version: u64, change: &Change) -> PortResult<bool> {
        let is_committed = lock(&self.tables).change(id, |run, tables| {
            if run.version() != version {
                return Ok(false);
            }
            run.apply(change);
            tables.due.insert(id.clone(), change.due);
            // The index comes first, since a start reads only the runs that it lists as not retired.
            if change.has_ended || change.is_revived {
                tables.catalogue.enter(id, run)?;
            }
            tables.catalogue.save(id, run).map(|()| true)
        });
        Ok(is_committed?.unwrap_or(false))
    }

    async fn note_receipt(&self, id: &RunId, receipt: &[u8]) -> PortResult<()> {
        self.with_run(id, |run| run.receipt = Some(Text(receipt.to_vec())));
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
        let retire = |run: &mut Entry, tables: &mut Tables| {
            if run.version() == version {
                run.receipt = Some(Text(receipt.to_vec()));
                run.retired_at.get_or_insert_with(questline_core::now);
                tables.catalogue.save(id, run)?;
                tables.catalogue.enter(id, run)?;
                tables.due.remove(id);
            }
            Ok(())
        };
        lock(&self.tables).change(id, retire).map(drop)
    }

    async fn forget(&self, id: &RunId) -> PortResult<()> {
        lock(&self.tables).due.remove(id);
        Ok(())
    }

    async fn remove(&self, id: &RunId) -> PortResult<()> {
        lock(&self.tables).remove(id)
    }

    async fn events(&self, id: &RunId, after: u64, through: u64) -> PortResult<Vec<Vec<u8>>> {
        let between = |run: &Entry| {
            let events = run.events.iter().take(through as usize).skip(after as usize);
            events.map(|events| events.0.clone()).collect()
        };
        Ok(lock(&self.tables).look(id, between)?.unwrap_or_default())
    }

    async fn output(&self, id: &RunId, step: usize) -> PortResult<Option<Vec<u8>>> {
        let output = |run: &Entry| run.outputs.get(&step).map(|output| output.0.clone());
        Ok(lock(&self.tables).look(id, output)?.flatten())
    }

    async fn put_output(&self, id: &RunId, step: usize, output: &[u8]) -> PortResult<()> {
        let put = |run: &mut Entry, tables: &mut Tables| {
            run.outputs.insert(step, Text(output.to_vec()));
            tables.catalogue.save(id, run)?;
            tables.catalogue.enter(id, run)
        };
        lock(&self.tables).change(id, put).map(drop)
    }

    async fn unshared(&self, id: &RunId, blobs: &[ContentHash]) -> PortResult<Vec<ContentHash>> {
        let catalogue = &mut lock(&self.tables).catalogue;
        let mut unshared = Vec::new();
        for blob in blobs {
            if !catalogue.ask(|index| index.is_shared(id, blob))? {
                unshared.push(blob.clone());
            }
        }
        Ok(unshared)
    }

    async fn progress(&self, id: &RunId, steps: usize) -> PortResult<Vec<Option<Progress>>> {
        let now = Instant::now();
        let of_step = |step| {
            let held = |run: &mut Entry| {
                let slot = run.slots.get(&step)?;
                slot.holder.filter(|&(_, expiry)| expiry > now).map(|_| slot.progress.clone())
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

    /// This bus is lost only with its process, and so are its subscribers. Retired runs need not tell them again.
    async fn recover(&self, epoch: Epoch, _since: Timestamp) -> PortResult<()> {
        let Tables { runs, due, epoch: recorded, .. } = &mut *lock(&self.tables);
        if recorded.replace(epoch) != Some(epoch) {
            let unfinished = runs.iter().filter(|(_, run)| run.retired_at.is_none());
            due.extend(unfinished.map(|(id, _)| (id.clone(), 0)));
        }
        Ok(())
    }

    async fn active(&self) -> PortResult<usize> {
        Ok(lock(&self.tables).due.len())
    }

    async fn active_in_batch(&self, _id: &RunId, batch: &ContentHash) -> PortResult<usize> {
        Ok(lock(&self.tables).active_in(batch))
    }

    async fn search(&self, search: &Search) -> PortResult<Found> {
        lock(&self.tables).catalogue.ask(|index| index.search(search))
    }

    /// That is done as the index is opened.
    async fn complete_index(&self) -> PortResult<()> {
        Ok(())
    }

    async fn list(&self, filter: RunFilter) -> PortResult<Vec<RunId>> {
        lock(&self.tables).catalogue.ask(|index| index.list(filter))
    }

    async fn damaged(&self) -> PortResult<Vec<RunId>> {
        lock(&self.tables).catalogue.damaged()
    }

    async fn trim(&self, retired_before: Timestamp) -> PortResult<()> {
        let expired = lock(&self.tables).catalogue.ask(|index| index.retired_by(retired_before))?;
        for id in expired {
            {
                let mut tables = lock(&self.tables);
                // It may have been retried since.
                if !tables.due.contains_key(&id) {
                    tables.remove(&id)?;
                }
            }
            tokio::task::yield_now().await;
        }
        Ok(())
    }

    /// The blobs report on the same disk.
    async fn room(&self) -> PortResult<Option<Room>> {
        Ok(None)
    }

    async fn check(&self) -> PortResult<()> {
        Ok(())
    }
}
