//! One crawl of one source: read, filter, store, and save how far it got.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use questline_core::message::encode;
use questline_core::port::KeyValueStore;
use questline_core::{Timestamp, now};
use questline_knowledge::crawl::{SourceStatus, open_gaps};
use questline_knowledge::{Added, Kind as EntryKind, KnowledgeBase, Provenance, Source};
use questline_net::web::{Http, WebError};
use serde::{Deserialize, Serialize};

use crate::adapters::{
    Page, PageRequest, arxiv, crossref, feed, mediawiki, openalex, semantic_scholar, steam,
};
use crate::error::CrawlError;
use crate::fetcher::Fetcher;
use crate::sources::{CrawlSource, Kind, Written};
use crate::{lease, relevance};

const GAPS_A_CRAWL: usize = 5;
/// arXiv's results change once a day.
const ARXIV_FRESH_MS: u64 = 23 * 3_600_000;

/// What all crawls share.
pub(crate) struct Resources {
    /// Each pack's keywords, by its name.
    pub(crate) keywords: BTreeMap<String, &'static [&'static str]>,
    pub(crate) knowledge_base: Arc<KnowledgeBase>,
    pub(crate) key_values: Arc<dyn KeyValueStore>,
    pub(crate) http: Http,
    pub(crate) corpora: PathBuf,
}

/// What one crawl of a source leaves for the next.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Checkpoint {
    feed: feed::Checkpoint,
    queries: BTreeMap<String, Progress>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Progress {
    /// Set while a query is part of the way through.
    cursor: Option<String>,
    taken: usize,
    finished_at: Timestamp,
}

pub(crate) struct Crawl<'a> {
    resources: &'a Resources,
    source: &'a CrawlSource,
    fetcher: Fetcher<'a>,
    status: &'a mut SourceStatus,
    checkpoint: Checkpoint,
    gaps: Vec<String>,
}

/// A source that is changed starts afresh.
fn checkpoint_key(CrawlSource { written, url, .. }: &CrawlSource) -> String {
    let Written { name, pack, query, appid, keep_all, .. } = written;
    let identity = (name, url.as_str(), pack, query, appid, keep_all);
    lease::key("memory", &format!("{identity:?}"))
}

impl<'a> Crawl<'a> {
    pub(crate) async fn run(
        resources: &'a Resources,
        source: &'a CrawlSource,
        status: &'a mut SourceStatus,
        is_forced: bool,
    ) -> Result<(), CrawlError> {
        let key_values = &*resources.key_values;
        let knowledge = resources.knowledge_base.latest().await?;
        let mut gaps = open_gaps(key_values, &knowledge).await?;
        gaps.retain(|gap| gap.pack == source.written.pack);
        let gaps = gaps.into_iter().map(|gap| gap.topic).collect();
        let checkpoint = key_values.read(&checkpoint_key(source)).await?;
        let fetcher = Fetcher::new(&resources.http, key_values, source);
        let mut crawl = Self { resources, source, fetcher, status, checkpoint, gaps };
        match source.written.kind {
            Kind::Feed => crawl.feed().await,
            Kind::Mediawiki => crawl.wiki().await,
            Kind::Steam => crawl.read_pages("").await,
            _ => crawl.papers(is_forced).await,
        }
    }

    async fn feed(&mut self) -> Result<(), CrawlError> {
        if !self.checkpoint.feed.is_gone {
            let (entries, checkpoint) =
                feed::read(&self.fetcher, self.source, &self.checkpoint.feed).await?;
            self.store(entries, "").await?;
            self.checkpoint.feed = checkpoint;
            self.save().await?;
        }
        if self.checkpoint.feed.is_gone {
            let problem = "the feed answered 410 Gone, and is not asked again";
            return Err(WebError::Refused(problem.to_owned()).into());
        }
        Ok(())
    }

    async fn wiki(&mut self) -> Result<(), CrawlError> {
        let CrawlSource { written, url, .. } = self.source;
        let folder_name = written.name.replace(|letter: char| !letter.is_alphanumeric(), "-");
        let folder = written.corpus.clone().unwrap_or(self.resources.corpora.join(folder_name));
        let pages = mediawiki::mirror(&self.fetcher, self.source, &folder).await?;

        // The knowledge base gets one entry for the whole wiki, but the status counts its pages.
        let site = url.origin().ascii_serialization();
        let address = format!("{site}{}", url.path().trim_end_matches("api.php"));
        let title = format!("{} wiki", written.title.as_ref().unwrap_or(&written.name));
        let entry =
            Source { kind: EntryKind::News, ..Source::new(&written.pack, &title, &address) };
        self.store(vec![entry], "").await?;
        self.status.added = pages.written;
        self.status.known = pages.current;
        Ok(())
    }

    /// The source's own query, and then the gaps that have waited longest for a search.
    async fn papers(&mut self, is_forced: bool) -> Result<(), CrawlError> {
        let own = &self.source.written.query;
        self.checkpoint
            .queries
            .retain(|query, _| Some(query) == own.as_ref() || self.gaps.contains(query));
        let finished_at = |query: &String| {
            self.checkpoint.queries.get(query).map_or(0, |progress| progress.finished_at)
        };
        let mut gaps = self.gaps.clone();
        gaps.sort_by_key(finished_at);
        let is_fresh = |query: &String| {
            !is_forced
                && self.source.written.kind == Kind::Arxiv
                && finished_at(query) + ARXIV_FRESH_MS > now()
        };
        gaps.truncate(GAPS_A_CRAWL);
        let mut queries: Vec<_> = own.iter().cloned().chain(gaps).collect();
        queries.retain(|query| !is_fresh(query));
        for query in queries {
            self.read_pages(&query).await?;
        }
        Ok(())
    }

    /// Reads a query's pages, from where an interrupted crawl stopped.
    async fn read_pages(&mut self, query: &str) -> Result<(), CrawlError> {
        let mut progress = self.checkpoint.queries.get(query).cloned().unwrap_or_default();
        let mut is_resuming = progress.cursor.is_some();
        loop {
            let Page { entries, next } = match self.page(query, progress.cursor.as_deref()).await {
                // A stored cursor may have expired.
                Err(error) if is_resuming && !error.is_transient() => {
                    is_resuming = false;
                    progress = Progress::default();
                    continue;
                }
                page => page?,
            };
            let count = entries.len();
            let stored = self.store(entries, query).await?;
            let is_newest_first = matches!(self.source.written.kind, Kind::Arxiv | Kind::Steam);
            let has_nothing_new = stored.added == 0 && stored.known > 0;
            let has_caught_up = is_newest_first && progress.finished_at > 0 && has_nothing_new;
            let taken = progress.taken + count;
            // Crossref's cursor may stay the same from page to page. Steam's must move.
            let is_stuck = is_newest_first && next == progress.cursor;
            let wants_more =
                count > 0 && taken < self.source.limit() && !has_caught_up && !is_stuck;
            progress = match next {
                Some(next) if wants_more => Progress { cursor: Some(next), taken, ..progress },
                _ => Progress { finished_at: now(), ..Progress::default() },
            };
            is_resuming = false;
            self.checkpoint.queries.insert(query.to_owned(), progress.clone());
            self.save().await?;
            if progress.cursor.is_none() {
                return Ok(());
            }
        }
    }

    async fn page(&self, query: &str, cursor: Option<&str>) -> Result<Page, WebError> {
        // A gap is a bare topic, which a general index would answer from every field.
        let is_gap = self.source.written.kind.finds_papers()
            && self.source.written.query.as_deref() != Some(query);
        let query = if is_gap { &format!("{query} game") } else { query };
        let fetcher = &self.fetcher;
        let request = PageRequest { source: self.source, query, cursor };
        match self.source.written.kind {
            Kind::Arxiv => arxiv::page(fetcher, request).await,
            Kind::Crossref => crossref::page(fetcher, request).await,
            Kind::Openalex => openalex::page(fetcher, request).await,
            Kind::SemanticScholar => semantic_scholar::page(fetcher, request).await,
            _ => steam::page(fetcher, request).await,
        }
    }

    fn is_on_topic(&self, entry: &Source, query: &str) -> bool {
        let written = &self.source.written;
        let keywords =
            self.resources.keywords.get(&written.pack).map_or(&[][..], |keywords| keywords);
        match written.kind {
            _ if written.keep_all => true,
            Kind::Mediawiki => true,
            Kind::Steam if written.query.is_none() => true,
            Kind::Feed | Kind::Steam => {
                relevance::is_news_on(entry, written.query.as_deref(), keywords, &self.gaps)
            }
            _ => relevance::is_paper_on(entry, query),
        }
    }

    async fn store(&mut self, found: Vec<Source>, query: &str) -> Result<Added, CrawlError> {
        let written = &self.source.written;
        let count = found.len();
        let labelled = found.into_iter().map(|entry| Source {
            tier: written.tier.unwrap_or(entry.tier),
            topics: written.title.iter().cloned().collect(),
            found: Some(Provenance::now(&written.name)),
            ..entry
        });
        let kept: Vec<_> = labelled
            .filter(|entry| entry.is_complete() && self.is_on_topic(entry, query))
            .collect();
        let stored = self.resources.knowledge_base.add(&kept).await?;
        self.status.added += stored.added;
        self.status.known += stored.known;
        self.status.left_out += count - kept.len();
        Ok(stored)
    }

    async fn save(&self) -> Result<(), CrawlError> {
        let key = checkpoint_key(self.source);
        Ok(self.resources.key_values.put(&key, &encode(&self.checkpoint), None).await?)
    }
}
