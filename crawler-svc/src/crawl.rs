//! One crawl of one source: read, sift, store, and remember how far it got.

use std::collections::BTreeMap;

use questline_core::{Timestamp, now};
use questline_knowledge::crawl::{SourceStatus, open_gaps};
use questline_knowledge::{Kind as EntryKind, Provenance, Source};
use questline_net::web::WebError;
use serde::{Deserialize, Serialize};

use crate::adapters::{
    Asking, Page, arxiv, crossref, feed, mediawiki, openalex, semantic_scholar, steam,
};
use crate::manners::Visitor;
use crate::sources::{Kind, Origin};
use crate::{CrawlError, Crawler, relevance, turns};

const GAPS_A_CRAWL: usize = 5;
/// arXiv's results change once a day.
const ARXIV_FRESH_MS: u64 = 23 * 3_600_000;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Memory {
    feed: feed::Memory,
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
    crawler: &'a Crawler,
    origin: &'a Origin,
    visitor: Visitor<'a>,
    status: &'a mut SourceStatus,
    memory: Memory,
    gaps: Vec<String>,
}

/// A source that is changed starts afresh.
fn memory_key(Origin { written, url, .. }: &Origin) -> String {
    turns::key(
        "memory",
        &format!(
            "{:?}",
            (
                &written.name,
                url.as_str(),
                &written.pack,
                &written.query,
                written.appid,
                written.keep_all
            )
        ),
    )
}

impl<'a> Crawl<'a> {
    pub(crate) async fn run(
        crawler: &'a Crawler,
        origin: &'a Origin,
        status: &'a mut SourceStatus,
        is_forced: bool,
    ) -> Result<(), CrawlError> {
        let key_values = &*crawler.key_values;
        let gaps = open_gaps(key_values, &*crawler.knowledge_base.latest().await?).await?;
        let gaps = gaps
            .into_iter()
            .filter(|gap| gap.pack == origin.written.pack)
            .map(|gap| gap.topic)
            .collect();
        let (memory, visitor) = (
            key_values.read(&memory_key(origin)).await?,
            Visitor::new(&crawler.http, key_values, origin),
        );
        let mut crawl = Self { crawler, origin, visitor, status, memory, gaps };
        match origin.written.kind {
            Kind::Feed => crawl.feed().await,
            Kind::Mediawiki => crawl.wiki().await,
            Kind::Steam => crawl.walk("").await,
            _ => crawl.papers(is_forced).await,
        }
    }

    async fn feed(&mut self) -> Result<(), CrawlError> {
        if !self.memory.feed.is_gone {
            let (entries, memory) =
                feed::read(&self.visitor, self.origin, &self.memory.feed).await?;
            self.store(entries, "").await?;
            self.memory.feed = memory;
            self.remember().await?;
        }
        match self.memory.feed.is_gone {
            true => Err(WebError::Refused(
                "the feed answered 410 Gone, and is not asked again".to_owned(),
            )
            .into()),
            false => Ok(()),
        }
    }

    async fn wiki(&mut self) -> Result<(), CrawlError> {
        let Origin { written, url, .. } = self.origin;
        let own = || {
            self.crawler
                .corpora
                .join(written.name.replace(|letter: char| !letter.is_alphanumeric(), "-"))
        };
        let pages = mediawiki::mirror(
            &self.visitor,
            self.origin,
            &written.corpus.clone().unwrap_or_else(own),
        )
        .await?;
        let address = format!(
            "{}{}",
            url.origin().ascii_serialization(),
            url.path().trim_end_matches("api.php")
        );
        let title = format!("{} wiki", written.title.as_ref().unwrap_or(&written.name));
        self.store(
            vec![Source { kind: EntryKind::News, ..Source::new(&written.pack, &title, &address) }],
            "",
        )
        .await?;
        (self.status.added, self.status.known) = pages;
        Ok(())
    }

    /// The source's own query, and then the gaps that have waited longest for a search.
    async fn papers(&mut self, is_forced: bool) -> Result<(), CrawlError> {
        let own = &self.origin.written.query;
        self.memory
            .queries
            .retain(|query, _| Some(query) == own.as_ref() || self.gaps.contains(query));
        let finished_at = |query: &String| {
            self.memory.queries.get(query).map_or(0, |progress| progress.finished_at)
        };
        let mut gaps = self.gaps.clone();
        gaps.sort_by_key(finished_at);
        let is_fresh = |query: &String| {
            !is_forced
                && self.origin.written.kind == Kind::Arxiv
                && finished_at(query) + ARXIV_FRESH_MS > now()
        };
        let queries: Vec<_> = own
            .iter()
            .cloned()
            .chain(gaps.into_iter().take(GAPS_A_CRAWL))
            .filter(|query| !is_fresh(query))
            .collect();
        for query in queries {
            self.walk(&query).await?;
        }
        Ok(())
    }

    /// Takes a query's pages, from where an interrupted crawl stopped.
    async fn walk(&mut self, query: &str) -> Result<(), CrawlError> {
        let mut progress = self.memory.queries.get(query).cloned().unwrap_or_default();
        let mut is_resuming = progress.cursor.is_some();
        loop {
            let Page { entries, next } = match self.page(query, progress.cursor.as_deref()).await {
                // A stored cursor may have expired.
                Err(error) if std::mem::take(&mut is_resuming) && !error.is_transient() => {
                    progress = Progress::default();
                    continue;
                }
                page => page?,
            };
            let (count, before) = (entries.len(), (self.status.added, self.status.known));
            self.store(entries, query).await?;
            let is_newest_first = matches!(self.origin.written.kind, Kind::Arxiv | Kind::Steam);
            let has_caught_up = is_newest_first
                && progress.finished_at > 0
                && self.status.added == before.0
                && self.status.known > before.1;
            let taken = progress.taken + count;
            // Crossref's cursor stays the same from page to page. Steam's must move.
            let is_stuck = is_newest_first && next == progress.cursor;
            progress = match next
                .filter(|_| count > 0 && taken < self.origin.limit() && !has_caught_up && !is_stuck)
            {
                Some(next) => Progress { cursor: Some(next), taken, ..progress },
                None => Progress { finished_at: now(), ..Progress::default() },
            };
            is_resuming = false;
            self.memory.queries.insert(query.to_owned(), progress.clone());
            self.remember().await?;
            if progress.cursor.is_none() {
                return Ok(());
            }
        }
    }

    async fn page(&self, query: &str, cursor: Option<&str>) -> Result<Page, WebError> {
        // A gap is a bare topic, which a general index would answer from every field.
        let is_gap = self.origin.written.kind.finds_papers()
            && self.origin.written.query.as_deref() != Some(query);
        let query = if is_gap { &format!("{query} game") } else { query };
        let (visitor, asking) = (&self.visitor, Asking { origin: self.origin, query, cursor });
        match self.origin.written.kind {
            Kind::Arxiv => arxiv::page(visitor, asking).await,
            Kind::Crossref => crossref::page(visitor, asking).await,
            Kind::Openalex => openalex::page(visitor, asking).await,
            Kind::SemanticScholar => semantic_scholar::page(visitor, asking).await,
            _ => steam::page(visitor, asking).await,
        }
    }

    fn is_on_topic(&self, entry: &Source, query: &str) -> bool {
        let written = &self.origin.written;
        let keywords =
            self.crawler.keywords.get(&written.pack).map_or(&[][..], |keywords| keywords);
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

    async fn store(&mut self, found: Vec<Source>, query: &str) -> Result<(), CrawlError> {
        let (written, count) = (&self.origin.written, found.len());
        let labelled = found.into_iter().map(|entry| Source {
            tier: written.tier.unwrap_or(entry.tier),
            topics: written.title.iter().cloned().collect(),
            found: Some(Provenance::now(&written.name)),
            ..entry
        });
        let kept: Vec<_> = labelled
            .filter(|entry| entry.is_complete() && self.is_on_topic(entry, query))
            .collect();
        let stored = self.crawler.knowledge_base.add(&kept).await?;
        self.status.added += stored.added;
        self.status.known += stored.known;
        self.status.left_out += count - kept.len();
        Ok(())
    }

    async fn remember(&self) -> Result<(), CrawlError> {
        Ok(self
            .crawler
            .key_values
            .put(&memory_key(self.origin), &questline_core::message::encode(&self.memory), None)
            .await?)
    }
}
