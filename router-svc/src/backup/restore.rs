//! Adds what a backup holds and the store lacks. It replaces no data that is there, so it can be repeated.

use std::collections::HashMap;
use std::io::{self, SeekFrom};

use futures::StreamExt;
use questline_api::BackupCounts;
use questline_core::id::{BlobRef, ContentHash, RunId};
use questline_core::message::{decode, encode};
use questline_core::now;
use questline_core::outcome::{Stored, StoredOutput};
use questline_core::port::{
    Admission, Blobs, ByteStream, Card, Change, Creation, PortError, SlotChange,
};
use questline_core::state::{Run, StepStatus};
use questline_knowledge::Source;
use tempfile::NamedTempFile;
use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};
use tokio_util::io::{ReaderStream, StreamReader};

use super::format::{END, KNOWLEDGE, OPENING, Opening, Row, SavedRun};
use super::write::owned_files;
use crate::machine::Actions;
use crate::publish::Receipt;
use crate::titles::{TITLES, Title, Titles};
use crate::{Router, RouterError};

/// Larger than any record that a router writes.
const MAX_RECORD_BYTES: u64 = 1 << 30;
/// The knowledge base takes no more than this many entries at once.
const ENTRIES_AT_ONCE: usize = 10_000;
/// Until its outputs are stored too, the sweeper must leave a run alone.
const TIME_TO_RESTORE_A_RUN: u64 = 600_000;

/// A backup on the router's disk, whose entries have been checked.
struct Archive {
    file: NamedTempFile,
    /// In the archive's order.
    names: Vec<String>,
    /// Each entry's start and size.
    places: HashMap<String, (u64, u64)>,
}

fn unusable(problem: impl std::fmt::Display) -> RouterError {
    RouterError::Invalid(format!("the backup cannot be used: {problem}"))
}

fn no_spool(error: io::Error) -> RouterError {
    PortError::of_disk("the router's temporary folder", &error, &error).into()
}

impl Archive {
    async fn receive(content: ByteStream) -> Result<Self, RouterError> {
        let file = NamedTempFile::new().map_err(no_spool)?;
        let mut copy = tokio::fs::File::from_std(file.reopen().map_err(no_spool)?);
        tokio::io::copy_buf(&mut StreamReader::new(content), &mut copy).await.map_err(no_spool)?;
        copy.flush().await.map_err(no_spool)?;
        let checked =
            tokio::task::spawn_blocking(move || Self::check(file)).await.map_err(unusable)?;
        let archive = checked
            .map_err(|error| unusable(format_args!("it is damaged, or is no backup ({error})")))?;
        decode::<Opening>(&archive.bytes(OPENING).await?).map_err(unusable)?;
        archive.bytes(END).await.map_err(|_| unusable("it was cut short"))?;
        Ok(archive)
    }

    /// Lists the entries, and makes sure that each blob is what its name says.
    fn check(file: NamedTempFile) -> io::Result<Self> {
        let mut names = Vec::new();
        let mut places = HashMap::new();
        for entry in tar::Archive::new(io::BufReader::new(file.reopen()?)).entries()? {
            let entry = entry?;
            let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            places.insert(name.clone(), (entry.raw_file_position(), entry.size()));
            if let Some(named) =
                name.rsplit('/').next().and_then(|last| last.parse::<ContentHash>().ok())
                && ContentHash::from(blake3::Hasher::new().update_reader(entry)?.finalize())
                    != named
            {
                return Err(io::Error::other(format!("{name} was cut short or changed")));
            }
            names.push(name);
        }
        Ok(Self { file, names, places })
    }

    async fn open(
        &self,
        name: &str,
    ) -> Result<Option<tokio::io::Take<tokio::fs::File>>, RouterError> {
        let Some(&(start, size)) = self.places.get(name) else { return Ok(None) };
        let mut file = tokio::fs::File::open(self.file.path()).await.map_err(no_spool)?;
        file.seek(SeekFrom::Start(start)).await.map_err(no_spool)?;
        Ok(Some(file.take(size)))
    }

    async fn bytes(&self, name: &str) -> Result<Vec<u8>, RouterError> {
        let entry = self.open(name).await?.filter(|entry| entry.limit() <= MAX_RECORD_BYTES);
        let mut bytes = Vec::new();
        let mut entry = entry.ok_or_else(|| unusable(format_args!("it has no {name}")))?;
        entry.read_to_end(&mut bytes).await.map_err(no_spool)?;
        Ok(bytes)
    }

    async fn json<T: serde::de::DeserializeOwned>(&self, name: &str) -> Result<T, RouterError> {
        serde_json::from_slice(&self.bytes(name).await?)
            .map_err(|error| unusable(format_args!("{name}: {error}")))
    }

    /// `None` when the blob was gone when the backup was made.
    async fn blob(&self, folder: &str, blob: &BlobRef) -> Result<Option<ByteStream>, RouterError> {
        let entry = self.open(&format!("{folder}/{}", blob.hash)).await?;
        let entry = entry.filter(|entry| entry.limit() == blob.size);
        Ok(entry.map(|entry| ReaderStream::with_capacity(entry, 256 * 1024).boxed()))
    }

    async fn copy_blob(
        &self,
        folder: &str,
        blob: &BlobRef,
        store: &dyn Blobs,
    ) -> Result<(), RouterError> {
        if let Some(content) = self.blob(folder, blob).await?
            && store.fresh_size(&blob.hash).await?.is_none()
        {
            store.put(blob, content).await?;
        }
        Ok(())
    }
}

impl Router {
    /// Only with `is_operator` do titles keep the paths that `titles.sources` does not allow.
    pub(crate) async fn restore(
        &self,
        titles: &Titles,
        content: ByteStream,
        is_operator: bool,
    ) -> Result<BackupCounts, RouterError> {
        let archive = Archive::receive(content).await?;
        self.add_from(&archive, titles, is_operator).await.map_err(|error| match error {
            RouterError::Unavailable(mut error) => {
                error.problem += "; what was restored stays, and the same command adds the rest";
                error.into()
            }
            other => other,
        })
    }

    async fn add_from(
        &self,
        archive: &Archive,
        titles: &Titles,
        is_operator: bool,
    ) -> Result<BackupCounts, RouterError> {
        let mut counts = BackupCounts::default();
        self.storage.check()?;
        for entries in archive.json::<Vec<Source>>(KNOWLEDGE).await?.chunks(ENTRIES_AT_ONCE) {
            let added = self.knowledge_base.add(entries).await;
            let added = added.map_err(|error| PortError::new("the knowledge base", error))?;
            counts.knowledge += added.added;
            counts.left_alone += added.known;
        }
        for name in &archive.names {
            self.storage.check()?;
            let (is_added, count) = if name.starts_with("rows/") {
                let row: Row = archive.json(name).await?;
                if row.table == TITLES {
                    let others = &mut counts.titles_in_the_way;
                    let is_added = self.restore_title(archive, titles, row, is_operator, others);
                    (is_added.await?, &mut counts.titles)
                } else {
                    (self.restore_row(archive, row).await?, &mut counts.records)
                }
            } else if let Some(id) =
                name.strip_prefix("runs/").and_then(|rest| rest.strip_suffix(".json"))
            {
                let id = id.parse().map_err(unusable)?;
                (self.restore_run(archive, id, archive.json(name).await?).await?, &mut counts.runs)
            } else {
                continue;
            };
            *count += usize::from(is_added);
            counts.left_alone += usize::from(!is_added);
        }
        Ok(counts)
    }

    async fn restore_row(&self, archive: &Archive, row: Row) -> Result<bool, RouterError> {
        let Row { table, key, value } = &row;
        if table.is_empty()
            || !table.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        {
            return Err(unusable(format_args!("{table:?} is no table")));
        }
        if self.ports.tables.row(table, key).await?.is_some() {
            return Ok(false);
        }
        self.restore_files(archive, &row).await?;
        Ok(self.ports.tables.swap_row(table, key, None, Some(value.get().as_bytes())).await?)
    }

    /// Another title of the same name, with data of its own, is added to `in_the_way`.
    async fn restore_title(
        &self,
        archive: &Archive,
        titles: &Titles,
        row: Row,
        is_operator: bool,
        in_the_way: &mut Vec<String>,
    ) -> Result<bool, RouterError> {
        let mut saved: Title = decode(row.value.get().as_bytes()).map_err(unusable)?;
        saved.name.clone_from(&row.key);
        saved.trusted.retain(|_| is_operator);
        if let Some(existing) = titles.find(&row.key).await?
            && !existing.can_take_data_of(&saved)
        {
            in_the_way.extend((existing.id != saved.id).then_some(row.key));
            return Ok(false);
        }
        self.restore_files(archive, &row).await?;
        let add = |existing: Option<Title>| {
            Ok(match existing {
                None => (saved.clone(), true),
                Some(title) if title.can_take_data_of(&saved) => {
                    (title.with_data_of(saved.clone()), true)
                }
                Some(title) => (title, false),
            })
        };
        Ok(titles.write(&row.key, add).await?.1)
    }

    async fn restore_files(&self, archive: &Archive, row: &Row) -> Result<(), RouterError> {
        let files = owned_files(&row.table, &row.key, row.value.get().as_bytes());
        for (owner, blob) in files.map_err(unusable)? {
            if let Some(content) = archive.blob(&format!("kept/{owner}"), &blob).await? {
                self.ports.kept.keep(&owner, &blob, content).await?;
            }
        }
        Ok(())
    }

    async fn restore_run(
        &self,
        archive: &Archive,
        id: RunId,
        saved: SavedRun,
    ) -> Result<bool, RouterError> {
        let spec = decode(saved.spec.get().as_bytes()).map_err(unusable)?;
        let run = Run {
            id: id.clone(),
            spec,
            state: serde_json::from_str(saved.state.get()).map_err(unusable)?,
        };
        if run.state.steps.len() != run.spec.steps.len() {
            return Err(unusable(format_args!("run {id} is damaged")));
        }
        let store = &self.ports.runs;
        let first = Change {
            due: now() + TIME_TO_RESTORE_A_RUN,
            card: Some(Card::of(&run)),
            ..self.change(&run, &Actions { events: saved.events, slots: Vec::new() }, now())
        };
        let admission = Admission {
            created_at: run.spec.created_at,
            has_room: true,
            batch_window: u32::MAX as usize,
        };
        let creation = store.create(&id, saved.spec.get().as_bytes(), &first, admission).await?;
        // A run that an earlier restore left unfinished is still at its first version.
        if creation != Creation::Created && self.load(&id).await?.version > 1 {
            return Ok(false);
        }
        for file in &run.spec.request.files {
            archive.copy_blob("inputs", &file.blob, &*self.ports.inputs).await?;
        }
        for (&step, stored) in &saved.outputs {
            let output: StoredOutput = serde_json::from_str(stored.get()).map_err(unusable)?;
            let blobs: Vec<_> = output
                .files
                .values()
                .filter_map(Stored::blob)
                .chain(output.output.blob())
                .collect();
            for blob in blobs {
                archive.copy_blob("outputs", blob, &*self.ports.outputs).await?;
            }
            store.put_output(&id, step, stored.get().as_bytes()).await?;
        }
        self.release_restored(run).await.map(|()| true)
    }

    /// Lets a restored run go on with a new deadline or, if it had ended, start its retention.
    async fn release_restored(&self, mut run: Run) -> Result<(), RouterError> {
        let mut slots = Vec::new();
        for (index, step) in run.state.steps.iter().enumerate() {
            if matches!(step.status, StepStatus::Dispatched { .. }) {
                slots.push((index, SlotChange::Open(step.dispatch)));
            }
        }
        if run.state.end.is_none() {
            run.state.deadline = self.settings.run_deadline_seconds.after(now());
        }
        let change = self.change(&run, &Actions { events: Vec::new(), slots }, now());
        self.ports.runs.commit(&run.id, 1, &change).await?;
        if run.state.end.is_some() {
            let receipt = encode(&Receipt::of_all_events(self.epoch(), 2));
            self.ports.runs.retire(&run.id, 2, &receipt, self.pinned.retention.duration()).await?;
        }
        Ok(())
    }
}
