//! Decides when each source is crawled, and records how it went.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use questline_core::manifest::PackManifest;
use questline_core::message::encode;
use questline_core::now;
use questline_core::port::{KeyValueStore, PortResult};
use questline_knowledge::KnowledgeBase;
use questline_knowledge::crawl::{SourceStatus, note_status, statuses};
use questline_net::web::{Http, WebSettings};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use crate::crawl::{Crawl, Resources};
use crate::error::CrawlError;
use crate::lease::{self, Lease};
use crate::retry::Retry;
use crate::sources::{self, CrawlSource};

const TICK: Duration = Duration::from_secs(1);
const CRAWLS_AT_ONCE: usize = 16;

/// What a crawler is made from.
pub struct CrawlerParts<'a> {
    /// The text of the sources file.
    pub sources: &'a str,
    /// The packs that a source may name. Their keywords decide which news is on topic.
    pub packs: &'a [PackManifest],
    /// Where new entries go.
    pub knowledge_base: Arc<KnowledgeBase>,
    /// Where replicas keep their leases, cursors and statuses.
    pub key_values: Arc<dyn KeyValueStore>,
    /// How requests are made.
    pub web: WebSettings,
    /// Where wikis are mirrored, unless a source says otherwise.
    pub corpora: PathBuf,
}

/// Crawls the sources of one file, once or on their schedules.
pub struct Crawler {
    sources: Vec<CrawlSource>,
    resources: Resources,
    free_slots: Semaphore,
}

impl Crawler {
    /// An error says what is wrong with the sources file.
    pub fn new(parts: CrawlerParts) -> Result<Self, String> {
        let CrawlerParts { sources, packs, knowledge_base, key_values, web, corpora } = parts;
        let pack_names: Vec<_> = packs.iter().map(|pack| pack.name).collect();
        let sources = sources::parse(sources, &pack_names)?;
        let keywords = packs.iter().map(|pack| (pack.name.to_owned(), pack.keywords)).collect();
        let resources =
            Resources { keywords, knowledge_base, key_values, http: Http::new(web), corpora };
        Ok(Self { sources, resources, free_slots: Semaphore::new(CRAWLS_AT_ONCE) })
    }

    /// Crawls every source, whatever its schedule. One that another replica is crawling is left out.
    pub async fn once(&self, stop: &CancellationToken) -> PortResult<Vec<SourceStatus>> {
        let crawls =
            join_all(self.sources.iter().map(|source| self.crawl(source, true, stop))).await;
        crawls.into_iter().filter_map(Result::transpose).map(|crawl| Ok(crawl?.0)).collect()
    }

    /// Crawls on schedule until `stop`.
    pub async fn run(&self, stop: &CancellationToken) {
        let keep_current = async |source: &CrawlSource| {
            let mut last = None;
            let mut retry = Retry::default();
            while !stop.is_cancelled() {
                if source.is_due(last, now()) || retry.is_due(now()) {
                    match self.crawl(source, false, stop).await {
                        Ok(Some((status, next))) => (last, retry) = (status.last_attempt, next),
                        Ok(None) => {}
                        Err(error) => {
                            tracing::warn!(source = source.written.name, %error, "cannot use the crawler's state")
                        }
                    }
                }
                stop.run_until_cancelled(tokio::time::sleep(TICK)).await;
            }
        };
        join_all(self.sources.iter().map(keep_current)).await;
        stop.cancelled().await;
    }

    /// The stored status of each source in the file.
    pub async fn statuses(&self) -> PortResult<Vec<SourceStatus>> {
        let stored = statuses(&*self.resources.key_values).await?;
        Ok(self.sources.iter().map(|source| status_of(source, &stored)).collect())
    }

    /// `None` when another replica has the source.
    async fn crawl(
        &self,
        source: &CrawlSource,
        is_forced: bool,
        stop: &CancellationToken,
    ) -> PortResult<Option<(SourceStatus, Retry)>> {
        let _slot = self.free_slots.acquire().await;
        let key_values = &*self.resources.key_values;
        let key = lease::key("source", &source.written.name);
        let Ok(lease) = Lease::take(key_values, key).await? else { return Ok(None) };
        let mut status = status_of(source, &statuses(key_values).await?);
        let retry_key = lease::key("retry", &source.written.name);
        let mut retry: Retry = key_values.read(&retry_key).await?;
        if is_forced || source.is_due(status.last_attempt, now()) || retry.is_due(now()) {
            status = SourceStatus {
                last_attempt: Some(now()),
                added: 0,
                known: 0,
                left_out: 0,
                ..status
            };
            let crawl = Crawl::run(&self.resources, source, &mut status, is_forced);
            let Some(result) = lease.hold(stop.run_until_cancelled(crawl)).await.flatten() else {
                // A crawl that was cut short is still due, and goes on from its cursor.
                lease.release(Duration::ZERO).await?;
                return Ok(None);
            };
            retry = retry.after(result.as_ref().err(), now());
            key_values.put(&retry_key, &encode(&retry), None).await?;
            record(result, &mut status);
            note_status(key_values, &status).await?;
        }
        lease.release(Duration::ZERO).await?;
        Ok(Some((status, retry)))
    }
}

/// Puts a crawl's result in its status and in the log.
fn record(result: Result<(), CrawlError>, status: &mut SourceStatus) {
    status.error = result.err().map(|error| error.to_string());
    let source = status.name.as_str();
    match &status.error {
        Some(error) => tracing::warn!(source, error, "a crawl failed"),
        None => {
            status.last_success = Some(now());
            tracing::info!(source, status.added, status.known, status.left_out, "crawled");
        }
    }
}

fn status_of(CrawlSource { written, .. }: &CrawlSource, stored: &[SourceStatus]) -> SourceStatus {
    let stored =
        stored.iter().find(|status| status.name == written.name).cloned().unwrap_or_default();
    SourceStatus {
        name: written.name.clone(),
        kind: written.kind.name().to_owned(),
        pack: written.pack.clone(),
        ..stored
    }
}
