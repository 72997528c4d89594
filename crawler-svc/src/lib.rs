//! Keeps the knowledge base, and lore corpora, current. Replicas share their state through the key-value store.

mod adapters;
mod crawl;
mod manners;
mod metrics;
mod relevance;
mod sources;
mod turns;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use questline_core::manifest::PackManifest;
use questline_core::now;
use questline_core::port::{KeyValueStore, PortError, PortResult};
use questline_knowledge::crawl::{SourceStatus, note_status, statuses};
use questline_knowledge::{KnowledgeBase, KnowledgeBaseError};
use questline_net::web::{Http, WebError, WebSettings};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use self::crawl::Crawl;
use self::sources::Origin;
use self::turns::Turn;

const TICK: Duration = Duration::from_secs(1);
const CRAWLS_AT_ONCE: usize = 16;

#[derive(Debug, thiserror::Error)]
enum CrawlError {
    #[error(transparent)]
    Web(#[from] WebError),
    #[error(transparent)]
    Knowledge(#[from] KnowledgeBaseError),
    #[error(transparent)]
    Store(#[from] PortError),
    #[error("cannot write the corpus in {0}: {1}")]
    Corpus(PathBuf, std::io::Error),
}

/// What a crawler is made from.
pub struct CrawlerParts<'a> {
    /// The text of the sources file.
    pub sources: &'a str,
    pub packs: &'a [PackManifest],
    pub knowledge_base: Arc<KnowledgeBase>,
    pub key_values: Arc<dyn KeyValueStore>,
    pub web: WebSettings,
    /// Where wikis are mirrored, unless a source says otherwise.
    pub corpora: PathBuf,
}

pub struct Crawler {
    origins: Vec<Origin>,
    /// By pack.
    keywords: BTreeMap<String, &'static [&'static str]>,
    knowledge_base: Arc<KnowledgeBase>,
    key_values: Arc<dyn KeyValueStore>,
    http: Http,
    corpora: PathBuf,
    room: Semaphore,
}

impl Crawler {
    /// An error says what is wrong with the sources file.
    pub fn new(
        CrawlerParts { sources, packs, knowledge_base, key_values, web, corpora }: CrawlerParts,
    ) -> Result<Self, String> {
        let origins =
            sources::parse(sources, &packs.iter().map(|pack| pack.name).collect::<Vec<_>>())?;
        let keywords = packs.iter().map(|pack| (pack.name.to_owned(), pack.keywords)).collect();
        Ok(Self {
            origins,
            keywords,
            knowledge_base,
            key_values,
            http: Http::new(web),
            corpora,
            room: Semaphore::new(CRAWLS_AT_ONCE),
        })
    }

    /// Crawls every source, whatever its schedule. One that another replica is crawling is left out.
    pub async fn once(&self, stop: &CancellationToken) -> PortResult<Vec<SourceStatus>> {
        let crawls =
            join_all(self.origins.iter().map(|origin| self.crawl(origin, true, stop))).await;
        crawls.into_iter().filter_map(Result::transpose).collect()
    }

    /// Crawls on schedule until `stop`.
    pub async fn run(&self, stop: &CancellationToken) {
        let keep_current = async |origin: &Origin| {
            let mut last = None;
            while !stop.is_cancelled() {
                if origin.is_due(last, now()) {
                    match self.crawl(origin, false, stop).await {
                        Ok(status) => last = status.map_or(last, |status| status.last_attempt),
                        Err(error) => {
                            tracing::warn!(source = origin.written.name, %error, "cannot use the crawler's state")
                        }
                    }
                }
                stop.run_until_cancelled(tokio::time::sleep(TICK)).await;
            }
        };
        join_all(self.origins.iter().map(keep_current)).await;
        stop.cancelled().await;
    }

    /// The stored status of each source in the file.
    pub async fn statuses(&self) -> PortResult<Vec<SourceStatus>> {
        let stored = statuses(&*self.key_values).await?;
        Ok(self.origins.iter().map(|origin| status_of(origin, &stored)).collect())
    }

    /// `None` when another replica has the source.
    async fn crawl(
        &self,
        origin: &Origin,
        is_forced: bool,
        stop: &CancellationToken,
    ) -> PortResult<Option<SourceStatus>> {
        let (_room, source) = (self.room.acquire().await, origin.written.name.as_str());
        let Ok(turn) = Turn::take(&*self.key_values, turns::key("source", source)).await? else {
            return Ok(None);
        };
        let mut status = status_of(origin, &statuses(&*self.key_values).await?);
        if is_forced || origin.is_due(status.last_attempt, now()) {
            let mut fresh = SourceStatus {
                last_attempt: Some(now()),
                added: 0,
                known: 0,
                left_out: 0,
                ..status.clone()
            };
            let crawled = turn
                .hold(stop.run_until_cancelled(Crawl::run(self, origin, &mut fresh, is_forced)))
                .await;
            // A crawl that was cut short is still due, and goes on from its cursor.
            let Some(result) = crawled.flatten() else {
                return turn.end(Duration::ZERO).await.map(|()| None);
            };
            let last_success = result.is_ok().then(now).or(fresh.last_success);
            status = SourceStatus {
                error: result.err().map(|error| error.to_string()),
                last_success,
                ..fresh
            };
            match &status.error {
                Some(error) => tracing::warn!(source, error, "a crawl failed"),
                None => {
                    tracing::info!(source, status.added, status.known, status.left_out, "crawled")
                }
            }
            note_status(&*self.key_values, &status).await?;
        }
        turn.end(Duration::ZERO).await.map(|()| Some(status))
    }
}

fn status_of(Origin { written, .. }: &Origin, stored: &[SourceStatus]) -> SourceStatus {
    let stored =
        stored.iter().find(|status| status.name == written.name).cloned().unwrap_or_default();
    SourceStatus {
        name: written.name.clone(),
        kind: written.kind.name().to_owned(),
        pack: written.pack.clone(),
        ..stored
    }
}
