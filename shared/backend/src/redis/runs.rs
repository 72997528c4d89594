//! The router's side of the store.

use std::time::Duration;

use async_trait::async_trait;
use questline_core::Timestamp;
use questline_core::id::{ContentHash, RunId};
use questline_core::manifest::MAX_STEPS;
use questline_core::port::{
    Admission, Card, Change, Creation, Epoch, Found, PortResult, Progress, Room, RunFilter,
    RunStore, Search, SlotChange, Snapshot,
};
use redis::{ScriptInvocation, cmd};

use super::connection::{RedisStore, each_shard, failed, script};
use super::index::{blob_list, card_line, note_blobs};
use super::keys;

const OUTCOME_FIELDS: [&str; MAX_STEPS] =
    ["r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11"];

/// Appends the fields that a change sets, with their values.
fn set_fields(script: &mut ScriptInvocation, version: u64, change: &Change) {
    script.arg("state").arg(&change.state).arg(format!("e{version}")).arg(&change.events);
    for (step, slot) in &change.slots {
        if let SlotChange::Open(dispatch) = slot {
            script.arg(format!("s{step}")).arg(format!("{dispatch} - 0"));
        }
    }
}

fn deleted_fields(change: &Change) -> Vec<String> {
    let mut fields = Vec::new();
    for (step, slot) in &change.slots {
        fields.push(format!("r{step}"));
        if *slot == SlotChange::Close {
            fields.push(format!("s{step}"));
        }
    }
    fields
}

fn run_id(text: String) -> PortResult<RunId> {
    text.try_into().map_err(failed)
}

fn removal(id: &RunId, only_if_gone: bool) -> ScriptInvocation<'static> {
    let mut script = script!(even_when_full "remove");
    script.key(keys::indexes(id.shard())).key(keys::run(id)).arg(id.as_str()).arg(only_if_gone);
    script
}

/// Whether a worker holds this slot. A free slot's expiry is 0.
fn is_held(slot: &str) -> bool {
    let expiry = slot.rsplit(' ').next().and_then(|expiry| expiry.parse::<Timestamp>().ok());
    expiry.is_some_and(|expiry| expiry > questline_core::now())
}

#[async_trait]
impl RunStore for RedisStore {
    async fn create(
        &self,
        id: &RunId,
        spec: &[u8],
        change: &Change,
        admission: Admission,
    ) -> PortResult<Creation> {
        let shard = id.shard();
        let mut script = script!("create");
        script.key(keys::run(id)).key(keys::due(shard)).key(keys::runs(shard));
        script.key(keys::cards(shard));
        if let Some(batch) = &change.batch
            && !change.has_ended
        {
            script.key(keys::batch(shard, batch));
        }
        script.arg(id.as_str()).arg(admission.created_at).arg(change.due);
        script.arg(admission.has_room).arg(admission.batch_window);
        let card = match &change.card {
            Some(card) => Some(card_line(card)),
            None => Card::read(id, spec, &change.state).as_ref().map(card_line),
        };
        script.arg(card.unwrap_or_default()).arg("spec").arg(spec);
        set_fields(&mut script, 1, change);
        Ok(match self.redis.invoke::<String>(&script).await?.as_str() {
            // Only a run that is restored starts as a dead letter.
            "created" if change.is_dead => {
                let mut list_as_dead = cmd("ZADD");
                list_as_dead.arg(keys::dead(shard)).arg(admission.created_at).arg(id.as_str());
                self.redis.query::<()>(&list_as_dead).await?;
                Creation::Created
            }
            "created" => Creation::Created,
            "exists" => Creation::Exists,
            _ => Creation::Full,
        })
    }

    async fn load(&self, id: &RunId) -> PortResult<Option<Snapshot>> {
        let mut command = cmd("HMGET");
        command
            .arg(keys::run(id))
            .arg(&["version", "spec", "state", "receipt"])
            .arg(&OUTCOME_FIELDS);
        let mut fields = self.redis.query::<Vec<Option<Vec<u8>>>>(&command).await?.into_iter();
        let mut next = || fields.next().flatten();
        let Some(version) = next() else { return Ok(None) };
        let Some(spec) = next() else { return Ok(None) };
        let Some(state) = next() else { return Ok(None) };
        let receipt = next();
        Ok(Some(Snapshot {
            version: String::from_utf8_lossy(&version).parse().map_err(failed)?,
            spec,
            state,
            receipt: receipt.filter(|receipt| !receipt.is_empty()),
            outcomes: fields
                .enumerate()
                .filter_map(|(step, outcome)| Some((step, outcome?)))
                .collect(),
        }))
    }

    async fn commit(&self, id: &RunId, version: u64, change: &Change) -> PortResult<bool> {
        let shard = id.shard();
        let mut script = script!(even_when_full "commit");
        let status_change = match change {
            Change { is_dead: true, .. } => "dead",
            Change { has_ended: true, .. } => "ended",
            Change { is_revived: true, .. } => "revived",
            _ => "none",
        };
        script.key(keys::run(id)).key(keys::due(shard));
        if status_change != "none" {
            script.key(keys::runs(shard)).key(keys::dead(shard)).key(keys::retired(shard));
            script.key(keys::cards(shard));
            script.key(change.batch.as_ref().map(|batch| keys::batch(shard, batch)));
        }
        let deleted = deleted_fields(change);
        script
            .arg(id.as_str())
            .arg(version)
            .arg(change.due)
            .arg(status_change)
            .arg(change.card.as_ref().map(card_line).unwrap_or_default())
            .arg(deleted.len())
            .arg(deleted);
        set_fields(script.arg("version").arg(version + 1), version + 1, change);
        self.redis.invoke(&script).await
    }

    async fn note_receipt(&self, id: &RunId, receipt: &[u8]) -> PortResult<()> {
        let noted =
            self.redis.query(cmd("HSET").arg(keys::run(id)).arg("receipt").arg(receipt)).await;
        let added: u32 = match noted {
            // A missing receipt only causes duplicates.
            Err(error) if error.is_full => return Ok(()),
            noted => noted?,
        };
        // Every run has the field from the start, so this one was lost meanwhile. Leave no stub.
        if added > 0 {
            self.redis.query::<()>(cmd("HDEL").arg(keys::run(id)).arg("receipt")).await?;
        }
        Ok(())
    }

    async fn retire(
        &self,
        id: &RunId,
        version: u64,
        receipt: &[u8],
        retention: Duration,
    ) -> PortResult<()> {
        let mut script = script!(even_when_full "retire");
        script.key(keys::run(id)).key(keys::due(id.shard())).key(keys::retired(id.shard()));
        script
            .arg(id.as_str())
            .arg(version)
            .arg(receipt)
            .arg(questline_core::now())
            .arg(retention.as_millis() as u64);
        self.redis.invoke(&script).await
    }

    async fn forget(&self, id: &RunId) -> PortResult<()> {
        self.redis.invoke(&removal(id, true)).await
    }

    async fn remove(&self, id: &RunId) -> PortResult<()> {
        let mut script = removal(id, false);
        let stored = self.load(id).await?;
        let card = stored.and_then(|stored| Card::read(id, &stored.spec, &stored.state));
        if let Some(batch) = card.and_then(|card| card.batch) {
            script.key(keys::batch(id.shard(), &ContentHash::of(batch.as_bytes())));
        }
        self.redis.invoke(&script).await
    }

    async fn events(&self, id: &RunId, after: u64, through: u64) -> PortResult<Vec<Vec<u8>>> {
        let fields: Vec<_> = (after + 1..=through).map(|version| format!("e{version}")).collect();
        if fields.is_empty() {
            return Ok(Vec::new());
        }
        let events: Vec<Option<Vec<u8>>> =
            self.redis.query(cmd("HMGET").arg(keys::run(id)).arg(fields)).await?;
        Ok(events.into_iter().flatten().collect())
    }

    async fn output(&self, id: &RunId, step: usize) -> PortResult<Option<Vec<u8>>> {
        self.redis.query(cmd("HGET").arg(keys::run(id)).arg(format!("o{step}"))).await
    }

    async fn put_output(&self, id: &RunId, step: usize, output: &[u8]) -> PortResult<()> {
        let mut script = note_blobs(id, &blob_list(output));
        self.redis.invoke(script.arg(format!("o{step}")).arg(output)).await
    }

    async fn unshared(&self, id: &RunId, blobs: &[ContentHash]) -> PortResult<Vec<ContentHash>> {
        self.used_only_by(id, blobs).await
    }

    async fn progress(&self, id: &RunId, steps: usize) -> PortResult<Vec<Option<Progress>>> {
        let fields: Vec<_> =
            (0..steps).flat_map(|step| [format!("s{step}"), format!("p{step}")]).collect();
        let found: Vec<Option<String>> =
            self.redis.query(cmd("HMGET").arg(keys::run(id)).arg(fields)).await?;
        let read = |fields: &[Option<String>]| {
            if !is_held(fields[0].as_ref()?) {
                return None;
            }
            let progress = fields[1].as_deref().and_then(|json| serde_json::from_str(json).ok());
            Some(progress.unwrap_or_default())
        };
        Ok(found.chunks_exact(2).map(read).collect())
    }

    async fn take_due(
        &self,
        now: Timestamp,
        next: Timestamp,
        limit: usize,
    ) -> PortResult<Vec<RunId>> {
        let take = |shard| async move {
            let mut script = script!(even_when_full "take_due");
            script.key(keys::due(shard)).arg(now).arg(next).arg(limit);
            self.redis.invoke::<Vec<String>>(&script).await
        };
        each_shard(take).await?.into_iter().flatten().map(run_id).collect()
    }

    async fn recover(&self, epoch: Epoch, since: Timestamp) -> PortResult<()> {
        if self.redis.query::<Option<Epoch>>(cmd("GET").arg(keys::EPOCH)).await? == Some(epoch) {
            return Ok(());
        }
        each_shard(|shard| async move {
            let mut script = script!(even_when_full "recover");
            script.key(keys::due(shard)).key(keys::retired(shard)).arg(since);
            self.redis.invoke::<()>(&script).await
        })
        .await?;
        self.redis.invoke(script!(even_when_full "set_epoch").key(keys::EPOCH).arg(epoch)).await
    }

    async fn active(&self) -> PortResult<usize> {
        let counts = each_shard(|shard| async move {
            self.redis.query::<usize>(cmd("ZCARD").arg(keys::due(shard))).await
        });
        Ok(counts.await?.into_iter().sum())
    }

    async fn active_in_batch(&self, id: &RunId, batch: &ContentHash) -> PortResult<usize> {
        self.redis.query(cmd("SCARD").arg(keys::batch(id.shard(), batch))).await
    }

    async fn search(&self, search: &Search) -> PortResult<Found> {
        self.search_cards(search).await
    }

    async fn complete_index(&self) -> PortResult<()> {
        each_shard(|shard| self.add_missing_cards(shard)).await.map(drop)
    }

    async fn list(&self, filter: RunFilter) -> PortResult<Vec<RunId>> {
        let newest = &filter.before.map_or("+inf".to_owned(), |before| format!("({before}"));
        let shards = each_shard(|shard| async move {
            let index = if filter.dead_only { keys::dead(shard) } else { keys::runs(shard) };
            let mut command = cmd("ZREVRANGEBYSCORE");
            command.arg(index).arg(newest).arg("-inf");
            command.arg("WITHSCORES").arg("LIMIT").arg(0).arg(filter.limit);
            self.redis.query::<Vec<(String, f64)>>(&command).await
        });
        let mut runs: Vec<_> = shards.await?.into_iter().flatten().collect();
        runs.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| b.0.cmp(&a.0)));
        runs.into_iter().take(filter.limit).map(|(id, _)| run_id(id)).collect()
    }

    async fn trim(&self, retired_before: Timestamp) -> PortResult<()> {
        each_shard(|shard| async move {
            let mut script = script!(even_when_full "trim");
            script.key(keys::indexes(shard)).arg(retired_before);
            while self.redis.invoke::<usize>(&script).await? > 0 {}
            Ok(())
        })
        .await
        .map(drop)
    }

    async fn room(&self) -> PortResult<Option<Room>> {
        self.redis.room().await
    }

    async fn check(&self) -> PortResult<()> {
        let write = |shard| async move {
            self.redis.query::<()>(cmd("PSETEX").arg(keys::probe(shard)).arg(1).arg(1)).await
        };
        each_shard(write).await.map(drop)
    }
}
