//! The index of runs: a card for each, and the blobs that each refers to.
//!
//! A card is one line. Bytes 1 to 3 are digits for its standing, whether it is dead, and whether it is an inspection.
//! Then come hashes of its pack (4 to 19), batch (20 to 35) and title (36 to 67), its creation time (68 to 80),
//! the title to sort by, a tab, and its words.

use std::cmp::Ordering;

use questline_core::id::{ContentHash, RunId};
use questline_core::manifest::MAX_STEPS;
use questline_core::port::{Card, Found, Order, PortResult, RunStore, Search, Standing, blobs_of};
use redis::ScriptInvocation;

use super::connection::{RedisStore, each_shard, failed, script};
use super::keys;

/// Few enough runs that no call holds Redis up.
const RUNS_A_CALL: usize = 1_000;
const SHORT_HASH: usize = 16;
/// Titles decide what a token may see, so their hashes are longer.
const LONG_HASH: usize = 32;

fn hashed(text: Option<&str>, digits: usize) -> String {
    match text {
        Some(text) => ContentHash::of(text.as_bytes()).as_str()[..digits].to_owned(),
        None => "-".repeat(digits),
    }
}

pub(super) fn card_line(card: &Card) -> String {
    format!(
        "{}{}{}{}{}{}{:013}{}\t{}",
        card.standing as u8,
        u8::from(card.is_dead),
        u8::from(card.is_inspection),
        hashed(Some(&card.pack), SHORT_HASH),
        hashed(card.batch.as_deref(), SHORT_HASH),
        hashed(card.title.as_deref(), LONG_HASH),
        card.created_at,
        card.sort_title,
        card.words,
    )
}

fn short(blob: &ContentHash) -> &str {
    &blob.as_str()[..SHORT_HASH]
}

/// The blobs that an output refers to, as the scripts take them.
pub(super) fn blob_list(output: &[u8]) -> String {
    blobs_of(output).iter().map(short).collect()
}

/// A run that a search found: its id, standing, creation time and, if it is sorted by that, title.
struct Hit(String);

impl Hit {
    fn id(&self) -> &str {
        &self.0[..32]
    }

    fn standing(&self) -> &str {
        &self.0[32..33]
    }

    fn age_rank(&self) -> (&str, &str) {
        (&self.0[33..46], self.id())
    }

    fn title_rank(&self) -> (bool, &str) {
        let title = &self.0[46..];
        (title.is_empty(), title)
    }

    fn compare(&self, other: &Self, order: Order) -> Ordering {
        let newest_first = || other.age_rank().cmp(&self.age_rank());
        match order {
            Order::Newest => newest_first(),
            Order::Oldest => newest_first().reverse(),
            Order::Title => self.title_rank().cmp(&other.title_rank()).then_with(newest_first),
            Order::Standing => self.standing().cmp(other.standing()).then_with(newest_first),
        }
    }
}

fn search_script(search: &Search, shard: usize, first: usize) -> ScriptInvocation<'static> {
    let order = match search.order {
        Order::Newest | Order::Standing => "newest",
        Order::Oldest => "oldest",
        Order::Title => "title",
    };
    let wanted = |text: Option<&str>| text.map(|_| hashed(text, SHORT_HASH)).unwrap_or_default();
    let mut script = script!("search");
    script.key(keys::runs(shard)).key(keys::cards(shard));
    script.arg(first).arg(first + RUNS_A_CALL - 1);
    script.arg(search.offset.saturating_add(search.limit)).arg(order);
    script.arg(search.standing.map(|standing| (standing as u8).to_string()).unwrap_or_default());
    script.arg(search.dead_only).arg(search.with_inspections);
    script.arg(wanted(search.pack.as_deref())).arg(wanted(search.batch.as_deref()));
    script.arg(search.words.len()).arg(&search.words);
    for title in search.titles.iter().flatten() {
        script.arg(hashed(Some(title), LONG_HASH));
    }
    script
}

/// Keeps the hits up to the end of the page, in order.
fn keep_first(hits: &mut Vec<Hit>, search: &Search) {
    hits.sort_by(|a, b| a.compare(b, search.order));
    hits.truncate(search.offset.saturating_add(search.limit));
}

impl RedisStore {
    pub(super) async fn search_cards(&self, search: &Search) -> PortResult<Found> {
        let mut found = Found::default();
        if search.titles.as_ref().is_some_and(Vec::is_empty) {
            return Ok(found);
        }
        let mut hits = Vec::new();
        // One call at a time, so that runs move between the calls.
        for shard in 0..RunId::SHARDS {
            for first in (0..).step_by(RUNS_A_CALL) {
                let (read, counts, more): (usize, [u64; 6], Vec<String>) =
                    self.redis.invoke(&search_script(search, shard, first)).await?;
                let totals = found.by_standing.iter_mut().chain([&mut found.dead]);
                totals.zip(counts).for_each(|(total, count)| *total += count);
                hits.extend(more.into_iter().map(Hit));
                keep_first(&mut hits, search);
                if read < RUNS_A_CALL {
                    break;
                }
            }
        }
        let ids = hits.iter().skip(search.offset).map(|hit| hit.id().parse().map_err(failed));
        Ok(Found { ids: ids.collect::<PortResult<_>>()?, ..found })
    }

    pub(super) async fn add_missing_cards(&self, shard: usize) -> PortResult<()> {
        for first in (0..).step_by(RUNS_A_CALL) {
            let mut script = script!("stale_cards");
            script.key(keys::runs(shard)).key(keys::cards(shard)).key(keys::due(shard));
            script.arg(first).arg(first + RUNS_A_CALL - 1).arg(Standing::Running as u8);
            let (read, stale): (usize, Vec<String>) = self.redis.invoke(&script).await?;
            for id in stale {
                self.add_card(&id.parse().map_err(failed)?).await?;
            }
            if read < RUNS_A_CALL {
                break;
            }
        }
        Ok(())
    }

    async fn add_card(&self, id: &RunId) -> PortResult<()> {
        let Some(stored) = self.load(id).await? else { return Ok(()) };
        let Some(card) = Card::read(id, &stored.spec, &stored.state) else { return Ok(()) };
        let fields: Vec<_> = (0..MAX_STEPS).map(|step| format!("o{step}")).collect();
        let outputs: Vec<Option<Vec<u8>>> =
            self.redis.query(redis::cmd("HMGET").arg(keys::run(id)).arg(fields)).await?;
        let blobs: String = outputs.iter().flatten().map(|output| blob_list(output)).collect();
        self.redis.invoke::<()>(&note_blobs(id, &blobs)).await?;
        let mut script = script!(even_when_full "put_card");
        script.key(keys::run(id)).key(keys::cards(id.shard()));
        script.arg(id.as_str()).arg(stored.version).arg(card_line(&card));
        self.redis.invoke(&script).await
    }

    pub(super) async fn used_only_by(
        &self,
        id: &RunId,
        blobs: &[ContentHash],
    ) -> PortResult<Vec<ContentHash>> {
        if blobs.is_empty() {
            return Ok(Vec::new());
        }
        let by_shard = each_shard(|shard| async move {
            let mut script = script!("is_shared");
            script.key(keys::uses(shard)).arg(id.as_str());
            script.arg(blobs.iter().map(short).collect::<Vec<_>>());
            self.redis.invoke::<Vec<bool>>(&script).await
        })
        .await?;
        let is_shared = |at: usize| by_shard.iter().any(|shared| shared.get(at) != Some(&false));
        Ok((0..blobs.len()).filter(|&at| !is_shared(at)).map(|at| blobs[at].clone()).collect())
    }
}

/// Starts a script that notes a run's blobs. A field and an output to store may follow.
pub(super) fn note_blobs(id: &RunId, blobs: &str) -> ScriptInvocation<'static> {
    let mut script = script!(even_when_full "put_output");
    script.key(keys::run(id)).key(keys::uses(id.shard())).key(keys::used(id.shard()));
    script.arg(id.as_str()).arg(blobs);
    script
}
