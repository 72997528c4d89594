use std::sync::LazyLock;

use questline_knowledge::{Source, Tier};
use questline_messages::language;
use questline_net::web::{Reply, WebError, one_line};
use regex::bytes::Regex;

use super::{Asking, MAX_FINDING_CHARS, MAX_TITLE_CHARS, Page, authors, dated, feed};
use crate::manners::Visitor;

/// The feed parser drops OpenSearch's elements.
static TOTAL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"totalResults[^>]*>\s*(\d+)").expect("a valid pattern"));

pub(crate) async fn page(visitor: &Visitor<'_>, asking: Asking<'_>) -> Result<Page, WebError> {
    let start: usize = asking.cursor.and_then(|start| start.parse().ok()).unwrap_or(0);
    let terms: Vec<_> =
        language::words(asking.query).iter().map(|word| format!("all:{word}")).collect();
    let url = asking.origin.url_with(&[
        ("search_query", &terms.join(" AND ")),
        ("start", &start.to_string()),
        ("max_results", &asking.size().to_string()),
        ("sortBy", "submittedDate"),
        ("sortOrder", "descending"),
    ]);
    visitor.get(&url, &Default::default(), |reply| read(&reply.success()?, asking, start)).await
}

fn read(reply: &Reply, asking: Asking, start: usize) -> Result<Page, WebError> {
    let papers = feed::parse(reply)?.entries;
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
    let next = Some(start + papers.len())
        .filter(|&next| next > start && total.is_some_and(|total| next < total));
    let entries = papers.into_iter().map(|paper| {
        let doi = paper
            .links
            .iter()
            .find(|link| link.title.as_deref() == Some("doi"))
            .map(|link| &link.href);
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
            ..Source::new(&asking.origin.written.pack, &title, doi.unwrap_or(&paper.id))
        };
        dated(entry, paper.published.or(paper.updated))
    });
    Ok(Page { entries: entries.collect(), next: next.map(|next| next.to_string()) })
}
