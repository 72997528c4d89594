//! Writes a backup as a stream, while the router goes on working.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::sync::Arc;

use bytes::Bytes;
use futures::channel::mpsc;
use futures::{SinkExt, StreamExt, TryStreamExt, stream};
use questline_api::{BackupCounts, Dataset};
use questline_core::id::{BlobRef, ContentHash, RunId};
use questline_core::message::{decode, encode};
use questline_core::outcome::StoredOutput;
use questline_core::port::{Blobs, ByteStream, PortError, RunFilter};
use questline_core::{FORMAT, now};
use questline_knowledge::KnowledgeBaseError;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::format::{ADDITIONS, CHECKSUM, END, KNOWLEDGE, OPENING, Opening, Row, SavedRun};
use crate::access::change_tables;
use crate::batches::{BATCHES, StoredBatch, owner_of_batch};
use crate::datasets::{DATASETS, owner_of_dataset};
use crate::titles::{TITLES, Title};
use crate::{Router, RouterError};

const BLOCK: u64 = 512;
/// A title's files change with its record, so a title that runs meanwhile is read again.
const ATTEMPTS_AT_A_ROW: usize = 5;

struct Writer<'a> {
    router: &'a Router,
    out: mpsc::Sender<io::Result<Bytes>>,
    /// The names of the blobs' entries so far.
    written: HashSet<String>,
    /// The versions of the knowledge base whose additions it holds.
    versions: HashSet<String>,
    checksum: blake3::Hasher,
    counts: BackupCounts,
}

fn broken(problem: impl std::fmt::Display) -> RouterError {
    PortError::new("the backup", problem).into()
}

impl Router {
    /// A failure ends the stream with an error, and leaves the archive without its last entry.
    pub(crate) fn backup(self: Arc<Self>) -> ByteStream {
        let (out, chunks) = mpsc::channel(8);
        tokio::spawn(async move {
            let mut writer = Writer {
                router: &self,
                out,
                written: HashSet::new(),
                versions: HashSet::new(),
                checksum: blake3::Hasher::new(),
                counts: BackupCounts::default(),
            };
            if let Err(error) = writer.write_all().await {
                tracing::error!(%error, "a backup failed");
                // Its reader may be the cause, by having gone.
                let _ = writer.out.send(Err(io::Error::other(error))).await;
            }
        });
        chunks.boxed()
    }
}

impl Writer<'_> {
    async fn write_all(&mut self) -> Result<(), RouterError> {
        let knowledge = self.router.knowledge_base.latest().await.map_err(broken)?;
        let opening = Opening {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            created_at: now(),
            knowledge_version: Some(knowledge.version().to_owned()),
        };
        self.json(OPENING, &opening).await?;
        let added = knowledge.added_sources();
        self.counts.knowledge = added.len();
        self.json(KNOWLEDGE, &added).await?;
        self.additions(knowledge.version()).await?;

        let tables = [TITLES, DATASETS, BATCHES].map(str::to_owned);
        for table in tables.into_iter().chain(change_tables(self.router).await?) {
            for key in self.keys(&table).await? {
                self.row(&table, &key).await?;
            }
        }
        let all = RunFilter { limit: u32::MAX as usize, ..RunFilter::default() };
        for id in self.router.ports.runs.list(all).await? {
            match self.run(&id).await {
                // It expired meanwhile.
                Err(RouterError::NoSuchRun(_)) => {}
                written => written?,
            }
        }
        self.counts.damaged_runs = self.router.ports.runs.damaged().await?;
        self.counts.files = self.written.len();
        self.json(CHECKSUM, &ContentHash::from(self.checksum.finalize())).await?;
        self.json(END, &self.counts.clone()).await?;
        self.send(vec![0; 2 * BLOCK as usize].into()).await
    }

    /// Writes those of a version's additions that the backup does not hold yet.
    async fn additions(&mut self, version: &str) -> Result<(), RouterError> {
        let mut version = version.to_owned();
        while self.versions.insert(version.clone()) {
            let addition = match self.router.knowledge_base.addition_of(&version).await {
                // A run that names a lost version cannot read it here either.
                Ok(None) | Err(KnowledgeBaseError::Unreadable(..)) => break,
                Ok(Some(addition)) => addition,
                Err(error) => return Err(broken(error)),
            };
            let name = format!("{ADDITIONS}{}.json", addition.name);
            self.bytes(&name, addition.bytes.into()).await?;
            version = addition.earlier_version;
        }
        Ok(())
    }

    /// Titles are large, so their names come from their cards.
    async fn keys(&self, table: &str) -> Result<Vec<String>, RouterError> {
        let listed = if table == TITLES { crate::titles::CARDS } else { table };
        Ok(self.router.ports.tables.rows(listed).await?.into_iter().map(|(key, _)| key).collect())
    }

    async fn row(&mut self, table: &str, key: &str) -> Result<(), RouterError> {
        for _ in 0..ATTEMPTS_AT_A_ROW {
            let Some(stored) = self.router.ports.tables.row(table, key).await? else {
                return Ok(());
            };
            let damaged = |error| broken(format_args!("{table}, {key:?}: {error}"));
            let mut missing = 0;
            for (owner, blob) in owned_files(table, key, &stored).map_err(damaged)? {
                let content = self.router.ports.kept.open(&owner, &blob.hash).await?;
                let name = format!("kept/{owner}/{}", blob.hash);
                missing += usize::from(!self.blob(name, &blob, content).await?);
            }
            if missing > 0
                && self.router.ports.tables.row(table, key).await?.as_ref() != Some(&stored)
            {
                continue;
            }
            self.counts.missing_files += missing;
            let row = Row {
                table: table.to_owned(),
                key: key.to_owned(),
                value: serde_json::from_slice(&stored)?,
            };
            let number = self.counts.titles + self.counts.records;
            *if table == TITLES { &mut self.counts.titles } else { &mut self.counts.records } += 1;
            return self.json(&format!("rows/{number}.json"), &row).await;
        }
        Err(broken(format_args!("{key:?} kept changing")))
    }

    async fn run(&mut self, id: &RunId) -> Result<(), RouterError> {
        let ports = &self.router.ports;
        let loaded = self.router.load(id).await?;
        let run = loaded.run;
        let mut outputs = BTreeMap::new();
        let mut missing = 0;
        for step in 0..run.spec.steps.len() {
            let Some(stored) = ports.runs.output(id, step).await? else { continue };
            for blob in output_blobs(&stored)? {
                missing += usize::from(!self.blob_from("outputs", &*ports.outputs, &blob).await?);
            }
            outputs.insert(step, serde_json::from_slice::<Box<RawValue>>(&stored)?);
        }
        if missing > 0 {
            // This fails if the run was deleted meanwhile, and then nothing is missing.
            self.router.load(id).await?;
            self.counts.missing_files += missing;
        }
        // A run that can still go on needs its files. One that is gone can be uploaded again.
        if run.state.end.is_none() || run.can_retry() {
            for file in &run.spec.request.files {
                self.blob_from("inputs", &*ports.inputs, &file.blob).await?;
            }
        }
        self.additions(&run.spec.knowledge_version).await?;
        let events = self.router.stored_events(id, 0, loaded.version).await?;
        let saved = SavedRun {
            spec: to_raw_value(&run.spec)?,
            state: to_raw_value(&run.state)?,
            events,
            outputs,
        };
        self.counts.runs += 1;
        self.json(&format!("runs/{id}.json"), &saved).await
    }

    async fn blob_from(
        &mut self,
        folder: &str,
        store: &dyn Blobs,
        blob: &BlobRef,
    ) -> Result<bool, RouterError> {
        let name = format!("{folder}/{}", blob.hash);
        if self.written.contains(&name) {
            return Ok(true);
        }
        self.blob(name, blob, store.get(&blob.hash).await?).await
    }

    /// Says whether the backup now holds the blob.
    async fn blob(
        &mut self,
        name: String,
        blob: &BlobRef,
        content: Option<ByteStream>,
    ) -> Result<bool, RouterError> {
        if let Some(content) = content
            && self.written.insert(name.clone())
        {
            self.entry(&name, blob.size, content).await?;
        }
        Ok(self.written.contains(&name))
    }

    async fn json(
        &mut self,
        name: &str,
        value: &(impl Serialize + Sync),
    ) -> Result<(), RouterError> {
        self.bytes(name, encode(value).into()).await
    }

    async fn bytes(&mut self, name: &str, content: Bytes) -> Result<(), RouterError> {
        self.entry(name, content.len() as u64, stream::iter([Ok(content)]).boxed()).await
    }

    async fn entry(
        &mut self,
        name: &str,
        size: u64,
        mut content: ByteStream,
    ) -> Result<(), RouterError> {
        let mut header = tar::Header::new_ustar();
        header.set_path(name).map_err(broken)?;
        header.set_size(size);
        header.set_mode(0o600);
        header.set_cksum();
        self.send(Bytes::copy_from_slice(header.as_bytes())).await?;
        let mut sent = 0;
        while let Some(chunk) = content.try_next().await.map_err(broken)? {
            sent += chunk.len() as u64;
            self.send(chunk).await?;
        }
        if sent != size {
            return Err(broken(format_args!("{name} has {sent} bytes, not {size}")));
        }
        self.send(vec![0; (size.next_multiple_of(BLOCK) - size) as usize].into()).await
    }

    async fn send(&mut self, bytes: Bytes) -> Result<(), RouterError> {
        self.checksum.update(&bytes);
        self.out.send(Ok(bytes)).await.map_err(|_| broken("its reader has gone"))
    }
}

/// The blobs that a step's stored output refers to.
pub(super) fn output_blobs(stored: &[u8]) -> serde_json::Result<Vec<BlobRef>> {
    let output: StoredOutput = serde_json::from_slice(stored)?;
    Ok(output.blobs())
}

/// The kept files that a row refers to, each with its owner.
pub(super) fn owned_files(
    table: &str,
    key: &str,
    row: &[u8],
) -> Result<Vec<(ContentHash, BlobRef)>, RouterError> {
    let (owner, blobs) = match table {
        TITLES => {
            let title: Title = decode(row)?;
            (title.id.clone(), title.kept_blobs().into_iter().cloned().collect())
        }
        DATASETS => {
            let files = serde_json::from_slice::<Dataset>(row)?.files;
            (owner_of_dataset(key), files.into_iter().map(|file| file.blob).collect())
        }
        BATCHES => (
            owner_of_batch(key),
            Vec::from_iter(serde_json::from_slice::<StoredBatch>(row)?.record),
        ),
        _ => return Ok(Vec::new()),
    };
    Ok(blobs.into_iter().map(|blob| (owner.clone(), blob)).collect())
}
