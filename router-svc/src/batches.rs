//! What clients have told the router of their batches. A job that started no run is known only from this.

use std::collections::BTreeSet;

use futures::{StreamExt, TryStreamExt, stream};
use questline_api::{BatchPage, BatchRecord, BatchRow, BatchSummary, Paged};
use questline_core::id::{BlobRef, ContentHash};
use questline_core::message::encode;
use questline_core::now;
use questline_core::port::{PortError, PortResult};
use questline_messages::language::composed;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::access::Caller;
use crate::paging::{Paging, Search};
use crate::{Router, RouterError};

/// The table of [`StoredBatch`]es, by name.
pub(crate) const BATCHES: &str = "batches";
const MAX_NAME_CHARS: usize = 1_000;

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredBatch {
    summary: BatchSummary,
    /// The kept file with its [`BatchRecord`], once it has finished.
    pub record: Option<BlobRef>,
    /// The titles of its rows. `None` stands for no title, or for one that its sender may not see.
    #[serde(default)]
    titles: BTreeSet<Option<String>>,
}

/// Which batches, or which of a batch's rows, to list.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BatchQuery {
    /// Words to look for, in any case and with or without diacritics.
    q: String,
    /// Only those that are not `ok`.
    not_ok: bool,
    /// For rows: `id`, `title` or a figure's name, after a `-` for falling order. Worst first by default.
    sort: Option<String>,
    offset: usize,
    /// 50 by default, and up to 1,000.
    limit: Option<usize>,
}

/// The owner of a batch's kept file.
pub(crate) fn owner_of_batch(name: &str) -> ContentHash {
    ContentHash::of(format!("batch {name}").as_bytes())
}

impl StoredBatch {
    fn may_be_changed_by(&self, caller: &Caller) -> bool {
        !caller.is_limited() || self.summary.owner == caller.identity.name
    }

    fn may_be_seen_by(&self, caller: &Caller) -> bool {
        let sees_every_row = self.titles.iter().all(|title| caller.may_see(title.as_deref()));
        self.may_be_changed_by(caller) || (sees_every_row && !self.titles.is_empty())
    }
}

fn title_of(row: &BatchRow) -> Option<String> {
    row.title.as_deref().map(composed)
}

fn count_not_ok(rows: &[BatchRow]) -> usize {
    rows.iter().filter(|row| row.status != "ok").count()
}

impl Router {
    pub(crate) async fn save_batch(
        &self,
        name: &str,
        record: &BatchRecord,
        caller: &Caller,
    ) -> Result<BatchSummary, RouterError> {
        if name.chars().count().max(record.source.chars().count()) > MAX_NAME_CHARS {
            return Err(RouterError::Invalid(format!(
                "a batch's name has {MAX_NAME_CHARS} characters at most"
            )));
        }
        let earlier = self.ports.tables.read::<StoredBatch>(BATCHES, name).await?;
        if earlier.as_ref().is_some_and(|earlier| !earlier.may_be_changed_by(caller)) {
            return Err(RouterError::Conflict("another token has a batch of that name".to_owned()));
        }
        let earlier_record = earlier.as_ref().and_then(|earlier| earlier.record.clone());
        let has_finished = !record.rows.is_empty();
        let summary = BatchSummary {
            name: name.to_owned(),
            source: record.source.clone(),
            jobs: record.jobs,
            not_ok: has_finished.then(|| count_not_ok(&record.rows)),
            started_at: earlier.map_or_else(now, |earlier| earlier.summary.started_at),
            finished_at: has_finished.then(now),
            owner: caller.identity.name.clone(),
        };
        let own_title = |row| title_of(row).filter(|title| caller.may_see(Some(title)));
        let titles = record.rows.iter().map(own_title).collect();
        let mut stored = StoredBatch { summary, record: None, titles };
        if has_finished {
            stored.record = Some(self.keep_record(name, record).await?);
        }
        self.replace_batch(name, &stored, earlier_record).await?;
        Ok(stored.summary)
    }

    /// The earlier record goes last, so that a failure loses no rows.
    async fn replace_batch(
        &self,
        name: &str,
        stored: &StoredBatch,
        earlier_record: Option<BlobRef>,
    ) -> PortResult<()> {
        self.ports.tables.set(BATCHES, name, Some(&encode(stored))).await?;
        match earlier_record {
            Some(earlier) if stored.record.as_ref() != Some(&earlier) => {
                self.ports.kept.remove(&owner_of_batch(name), &earlier.hash).await
            }
            _ => Ok(()),
        }
    }

    async fn keep_record(&self, name: &str, record: &BatchRecord) -> PortResult<BlobRef> {
        let content = encode(record);
        let blob = BlobRef::of(&content);
        let content = stream::iter([Ok(content.into())]).boxed();
        self.ports.kept.keep(&owner_of_batch(name), &blob, content).await?;
        Ok(blob)
    }

    /// Takes a title's rows out of every batch. Gives how many batches had any.
    pub(crate) async fn delete_batch_rows_of(&self, title: &str) -> Result<usize, RouterError> {
        let title = Some(title.to_owned());
        let mut batches = self.ports.tables.read_all::<StoredBatch>(BATCHES).await?;
        batches.retain(|(_, stored)| stored.titles.contains(&title));
        for (name, stored) in &mut batches {
            let mut record = match self.record_of(name, stored).await {
                Err(RouterError::NotFound(_)) => BatchRecord::default(),
                record => record?,
            };
            record.rows.retain(|row| title_of(row) != title);
            if record.rows.is_empty() {
                self.ports.kept.clear(&owner_of_batch(name)).await?;
                self.ports.tables.set(BATCHES, name, None).await?;
                continue;
            }
            record.jobs = record.rows.len();
            stored.titles.remove(&title);
            stored.summary.jobs = record.jobs;
            stored.summary.not_ok = Some(count_not_ok(&record.rows));
            let earlier_record = stored.record.replace(self.keep_record(name, &record).await?);
            self.replace_batch(name, stored, earlier_record).await?;
        }
        Ok(batches.len())
    }

    /// Newest first.
    pub(crate) async fn batches(
        &self,
        query: &BatchQuery,
        caller: &Caller,
    ) -> Result<Paged<BatchSummary>, RouterError> {
        let search = Search::of(&query.q);
        let mut stored = self.ports.tables.read_all::<StoredBatch>(BATCHES).await?;
        stored.retain(|(_, batch)| batch.may_be_seen_by(caller));
        let mut batches: Vec<_> = stored.into_iter().map(|(_, batch)| batch.summary).collect();
        batches.retain(|batch| search.finds([&batch.name, &batch.source]));
        batches.retain(|batch| !query.not_ok || batch.not_ok > Some(0));
        batches.sort_by_key(|batch| std::cmp::Reverse(batch.started_at));
        Ok(Paging::of(query.offset, query.limit)?.apply(batches))
    }

    pub(crate) async fn batch(
        &self,
        name: &str,
        query: &BatchQuery,
        caller: &Caller,
    ) -> Result<BatchPage, RouterError> {
        let stored = self.ports.tables.read::<StoredBatch>(BATCHES, name).await?;
        let stored = stored.filter(|stored| stored.may_be_seen_by(caller));
        let stored = stored
            .ok_or_else(|| RouterError::NotFound(format!("there is no batch named {name:?}")))?;
        let BatchRecord { columns, mut rows, .. } = self.record_of(name, &stored).await?;
        let search = Search::of(&query.q);
        rows.retain(|row| {
            let texts = [&row.title, &row.verdict, &row.error].into_iter().flatten();
            (!query.not_ok || row.status != "ok") && search.finds(texts.chain([&row.id]))
        });
        if let Some(order) = &query.sort {
            sort(&mut rows, order);
        }
        let Paged { total, items } = Paging::of(query.offset, query.limit)?.apply(rows);
        Ok(BatchPage { batch: stored.summary, columns, total, rows: items })
    }

    async fn record_of(
        &self,
        name: &str,
        stored: &StoredBatch,
    ) -> Result<BatchRecord, RouterError> {
        let Some(blob) = &stored.record else { return Ok(BatchRecord::default()) };
        let content = self.ports.kept.open(&owner_of_batch(name), &blob.hash).await?;
        let content =
            content.ok_or_else(|| RouterError::NotFound("the batch's rows are gone".to_owned()))?;
        let chunks: Vec<_> =
            content.try_collect().await.map_err(|error| PortError::new("blob download", error))?;
        Ok(serde_json::from_slice(&chunks.concat())?)
    }

    /// A batch is kept as long as its runs.
    pub(crate) async fn drop_old_batches(&self) -> PortResult<()> {
        let oldest = self.pinned.retention.before(now());
        for (name, StoredBatch { summary, .. }) in self.ports.tables.read_all(BATCHES).await? {
            if summary.finished_at.unwrap_or(summary.started_at) < oldest {
                self.ports.kept.clear(&owner_of_batch(&name)).await?;
                self.ports.tables.set(BATCHES, &name, None).await?;
            }
        }
        Ok(())
    }
}

/// Rows that lack the figure come last in either order.
fn sort(rows: &mut [BatchRow], order: &str) {
    let column = order.strip_prefix('-').unwrap_or(order);
    let directed =
        |ordering: std::cmp::Ordering| if column == order { ordering } else { ordering.reverse() };
    rows.sort_by(|a, b| match (column, a.figures.get(column), b.figures.get(column)) {
        ("id", ..) => directed(a.id.cmp(&b.id)),
        ("title", ..) => directed(a.title.cmp(&b.title)),
        (_, Some(a), Some(b)) => directed(a.total_cmp(b)),
        (_, a, b) => b.is_some().cmp(&a.is_some()),
    });
}
