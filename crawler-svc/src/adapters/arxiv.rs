//! arXiv's search, which answers in Atom.

use std::sync::LazyLock;

use feed_rs::model::Entry;
use questline_knowledge::{Source, Tier};
use questline_messages::language;
use questline_net::web::{Reply, WebError, one_line};
use regex::bytes::Regex;

use super::common::{MAX_FINDING_CHARS, MAX_TITLE_CHARS, Page, PageRequest, authors, dated};
use super::feed;
use crate::fetcher::Fetcher;
use crate::sources::CrawlSource;

/// The feed parser drops OpenSearch's elements.
static TOTAL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"totalResults[^>]*>\s*(\d+)").expect("a valid pattern"));

pub(crate) async fn page(
    fetcher: &Fetcher<'_>,
    request: PageRequest<'_>,
) -> Result<Page, WebError> {
    let start: usize = request.cursor.and_then(|start| start.parse().ok()).unwrap_or(0);
    let terms: Vec<_> =
        language::words(request.query).iter().map(|word| format!("all:{word}")).collect();
    let url = request.source.url_with(&[
        ("search_query", &terms.join(" AND ")),
        ("start", &start.to_string()),
        ("max_results", &request.size().to_string()),
        ("sortBy", "submittedDate"),
        ("sortOrder", "descending"),
    ]);
    fetcher.get(&url, &Default::default(), |reply| read(reply, request, start)).await
}

fn read(reply: Reply, request: PageRequest, start: usize) -> Result<Page, WebError> {
    if request.source.is_throttled_by(&reply) {
        let problem = format!("arXiv throttled the crawl, with status {}", reply.status.as_u16());
        return Err(WebError::Transient(problem, reply.retry_after()));
    }
    let reply = reply.success()?;
    let papers = feed::parse(&reply)?.entries;
    if papers.iter().any(|paper| paper.id.contains("/api/errors")) {
        return Err(WebError::Refused("arXiv refused the query".to_owned()));
    }
    if papers.is_empty() && start > 0 {
        return Err(WebError::Transient(
            "arXiv sent an empty page before the end".to_owned(),
            None,
        ));
    }
    let total = TOTAL
        .captures(&reply.body)
        .and_then(|found| str::from_utf8(&found[1]).ok()?.parse::<usize>().ok());
    let end = start + papers.len();
    let has_more = !papers.is_empty() && total.is_some_and(|total| end < total);
    let entries = papers.into_iter().map(|paper| entry_of(request.source, paper));
    Ok(Page { entries: entries.collect(), next: has_more.then(|| end.to_string()) })
}

fn entry_of(source: &CrawlSource, paper: Entry) -> Source {
    let doi =
        paper.links.iter().find(|link| link.title.as_deref() == Some("doi")).map(|link| &link.href);
    // Titles and abstracts are plain text, in which < is mathematics.
    let title =
        one_line(&paper.title.map(|title| title.content).unwrap_or_default(), MAX_TITLE_CHARS);
    let entry = Source {
        tier: Tier::OfficialOrPreprint,
        venue: Some("arXiv".to_owned()),
        finding: paper.summary.map(|summary| one_line(&summary.content, MAX_FINDING_CHARS)),
        authors: authors(paper.authors.into_iter().filter_map(|author| author.name)),
        subcategory: paper.categories.into_iter().next().map(|category| category.term),
        external_id: paper.id.split_once("/abs/").map(|(_, id)| format!("arXiv:{id}")),
        ..Source::new(&source.written.pack, &title, doi.unwrap_or(&paper.id))
    };
    dated(entry, paper.published.or(paper.updated))
}
