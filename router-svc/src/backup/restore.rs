//! Adds what a backup holds and the store lacks. It replaces no data that is there, so it can be repeated.

use questline_api::BackupCounts;
use questline_core::id::RunId;
use questline_core::message::{decode, encode};
use questline_core::now;
use questline_core::port::{Admission, ByteStream, Card, Change, Creation, PortError, SlotChange};
use questline_core::state::{Run, StepStatus};
use questline_knowledge::{KnowledgeBaseError, Source};

use super::archive::{Archive, unusable};
use super::format::{ADDITIONS, END, KNOWLEDGE, OPENING, Opening, Row, SavedRun};
use super::write::{output_blobs, owned_files};
use crate::machine::Actions;
use crate::publish::Receipt;
use crate::titles::{TITLES, Title, Titles};
use crate::{Router, RouterError};

/// The knowledge base takes no more than this many entries at once.
const ENTRIES_AT_ONCE: usize = 10_000;
/// Until its outputs are stored too, the sweeper must leave a run alone.
const TIME_TO_RESTORE_A_RUN: u64 = 600_000;

fn knowledge_failed(error: KnowledgeBaseError) -> PortError {
    PortError::new("the knowledge base", error)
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
        let BackupCounts { missing_files, damaged_runs, .. } = archive.json(END).await?;
        let mut counts = BackupCounts { missing_files, damaged_runs, ..BackupCounts::default() };
        self.storage.check()?;
        self.restore_knowledge(archive, &mut counts).await?;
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
        counts.files = archive.files_added();
        Ok(counts)
    }

    /// A store with no additions of its own takes over the backup's versions. Any other gains the entries that it lacks.
    async fn restore_knowledge(
        &self,
        archive: &Archive,
        counts: &mut BackupCounts,
    ) -> Result<(), RouterError> {
        let base = &self.knowledge_base;
        let before = base.latest().await.map_err(knowledge_failed)?.entries().len();
        for name in archive.names.iter().filter(|name| name.starts_with(ADDITIONS)) {
            base.keep_addition(&archive.bytes(name).await?).await.map_err(knowledge_failed)?;
        }
        if let Some(version) = archive.json::<Opening>(OPENING).await?.knowledge_version {
            base.start_from(&version).await.map_err(knowledge_failed)?;
        }
        let entries = archive.json::<Vec<Source>>(KNOWLEDGE).await?;
        for entries in entries.chunks(ENTRIES_AT_ONCE) {
            base.add(entries).await.map_err(knowledge_failed)?;
        }
        let after = base.latest().await.map_err(knowledge_failed)?.entries().len();
        counts.knowledge = after.saturating_sub(before).min(entries.len());
        counts.left_alone += entries.len() - counts.knowledge;
        Ok(())
    }

    async fn restore_row(&self, archive: &Archive, row: Row) -> Result<bool, RouterError> {
        let Row { table, key, value } = &row;
        if table.is_empty()
            || !table.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        {
            return Err(unusable(format_args!("{table:?} is no table")));
        }
        if let Some(existing) = self.ports.tables.row(table, key).await? {
            self.restore_files(archive, table, key, &existing).await?;
            return Ok(false);
        }
        self.restore_files(archive, table, key, value.get().as_bytes()).await?;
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
            self.restore_files(archive, TITLES, &row.key, &encode(&existing)).await?;
            in_the_way.extend((existing.id != saved.id).then_some(row.key));
            return Ok(false);
        }
        self.restore_files(archive, TITLES, &row.key, row.value.get().as_bytes()).await?;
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

    /// Adds the files that a row refers to and the store lacks.
    async fn restore_files(
        &self,
        archive: &Archive,
        table: &str,
        key: &str,
        row: &[u8],
    ) -> Result<(), RouterError> {
        for (owner, blob) in owned_files(table, key, row).map_err(unusable)? {
            archive.copy_kept(&owner, &blob, &*self.ports.kept).await?;
        }
        Ok(())
    }

    /// Adds the blobs that a step's output refers to and the store lacks.
    async fn restore_blobs(&self, archive: &Archive, output: &[u8]) -> Result<(), RouterError> {
        for blob in output_blobs(output).map_err(unusable)? {
            archive.copy_blob("outputs", &blob, &*self.ports.outputs).await?;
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
            for &step in saved.outputs.keys() {
                if let Some(existing) = store.output(&id, step).await? {
                    self.restore_blobs(archive, &existing).await?;
                }
            }
            return Ok(false);
        }
        let request = &run.spec.request;
        self.note_input_uses(request.title.as_deref(), &request.files).await;
        for file in &request.files {
            archive.copy_blob("inputs", &file.blob, &*self.ports.inputs).await?;
        }
        for (&step, stored) in &saved.outputs {
            self.restore_blobs(archive, stored.get().as_bytes()).await?;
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
            self.note_output_uses(&run).await?;
            let receipt = encode(&Receipt::of_all_events(self.epoch(), 2));
            self.ports.runs.retire(&run.id, 2, &receipt, self.pinned.retention.duration()).await?;
        }
        Ok(())
    }
}
