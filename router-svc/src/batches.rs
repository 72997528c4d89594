//! What clients have told the router of their batches. A job that started no run is known only from this.

use futures::{StreamExt, TryStreamExt, stream};
use questline_api::{BatchPage, BatchRecord, BatchRow, BatchSummary, Paged};
use questline_core::id::{BlobRef, ContentHash};
use questline_core::message::encode;
use questline_core::now;
use questline_core::port::{PortError, PortResult};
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

fn may_see(caller: &Caller, batch: &BatchSummary) -> bool {
    !caller.is_limited() || batch.owner == caller.identity.name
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
        if earlier.as_ref().is_some_and(|earlier| !may_see(caller, &earlier.summary)) {
            return Err(RouterError::Conflict("another token has a batch of that name".to_owned()));
        }
        let has_finished = !record.rows.is_empty();
        let summary = BatchSummary {
            name: name.to_owned(),
            source: record.source.clone(),
            jobs: record.jobs,
            not_ok: has_finished
                .then(|| record.rows.iter().filter(|row| row.status != "ok").count()),
            started_at: earlier.map_or_else(now, |earlier| earlier.summary.started_at),
            finished_at: has_finished.then(now),
            owner: caller.identity.name.clone(),
        };
        let mut stored = StoredBatch { summary, record: None };
        if has_finished {
            let content = encode(record);
            let blob = BlobRef::of(&content);
            let content = stream::iter([Ok(content.into())]).boxed();
            self.ports.kept.keep(&owner_of_batch(name), &blob, content).await?;
            stored.record = Some(blob);
        }
        self.ports.tables.set(BATCHES, name, Some(&encode(&stored))).await?;
        Ok(stored.summary)
    }

    /// Newest first.
    pub(crate) async fn batches(
        &self,
        query: &BatchQuery,
        caller: &Caller,
    ) -> Result<Paged<BatchSummary>, RouterError> {
        let search = Search::of(&query.q);
        let stored = self.ports.tables.read_all::<StoredBatch>(BATCHES).await?;
        let mut batches: Vec<_> = stored.into_iter().map(|(_, batch)| batch.summary).collect();
        batches
            .retain(|batch| may_see(caller, batch) && search.finds([&batch.name, &batch.source]));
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
        let stored = stored.filter(|stored| may_see(caller, &stored.summary));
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
