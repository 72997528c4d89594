//! OpenAlex's works.

use std::collections::BTreeMap;

use questline_knowledge::{Source, Tier};
use questline_net::web::WebError;
use serde::Deserialize;

use super::common::{Page, PageRequest, authors, entry, of_year};
use crate::fetcher::Fetcher;
use crate::sources::CrawlSource;

const REVIEWED_TYPES: [&str; 5] =
    ["article", "review", "conference-paper", "data-paper", "software-paper"];

#[derive(Deserialize)]
struct Works {
    meta: Meta,
    results: Vec<Work>,
}

#[derive(Deserialize)]
struct Meta {
    /// Of the works on all pages.
    #[serde(default)]
    count: usize,
}

#[derive(Deserialize)]
struct Work {
    id: Option<String>,
    doi: Option<String>,
    title: Option<String>,
    r#type: Option<String>,
    publication_year: Option<u16>,
    primary_location: Option<Location>,
    #[serde(default)]
    authorships: Vec<Authorship>,
    abstract_inverted_index: Option<BTreeMap<String, Vec<u32>>>,
    is_retracted: Option<bool>,
}

#[derive(Deserialize)]
struct Location {
    source: Option<Named>,
}

#[derive(Deserialize)]
struct Authorship {
    author: Option<Named>,
}

#[derive(Deserialize)]
struct Named {
    display_name: Option<String>,
    r#type: Option<String>,
}

/// OpenAlex gives an abstract as each word's positions. This puts the words back in order.
fn in_order(index: &BTreeMap<String, Vec<u32>>) -> String {
    let by_place: BTreeMap<_, _> = index
        .iter()
        .flat_map(|(word, places)| places.iter().map(move |place| (place, word.as_str())))
        .collect();
    by_place.into_values().collect::<Vec<_>>().join(" ")
}

pub(crate) async fn page(
    fetcher: &Fetcher<'_>,
    request: PageRequest<'_>,
) -> Result<Page, WebError> {
    // Cursors need a key, and numbered pages reach further than any source's limit.
    let number: usize = request.cursor.and_then(|number| number.parse().ok()).unwrap_or(1);
    let size = request.size().to_string();
    let mut url = request.source.url_with(&[
        ("search", request.query),
        ("per-page", &size),
        ("page", &number.to_string()),
    ]);
    url.query_pairs_mut().extend_pairs(request.source.key().map(|key| ("api_key", key)));
    let Works { meta, results } =
        fetcher.get(&url, &Default::default(), |reply| reply.success()?.json()).await?;
    let entries = results.into_iter().map(|work| entry_of(request.source, work));
    let has_more = number * request.size() < meta.count;
    Ok(Page { entries: entries.collect(), next: has_more.then(|| (number + 1).to_string()) })
}

fn entry_of(source: &CrawlSource, work: Work) -> Source {
    let venue = work.primary_location.and_then(|location| location.source);
    let is_in_reviewed_venue = matches!(
        venue.as_ref().and_then(|venue| venue.r#type.as_deref()),
        Some("journal" | "conference")
    );
    let is_reviewed = is_in_reviewed_venue
        && REVIEWED_TYPES.contains(&work.r#type.as_deref().unwrap_or_default());
    // With no address, a retracted work is left out and counted.
    let address =
        work.doi.or(work.id).filter(|_| work.is_retracted != Some(true)).unwrap_or_default();
    let summary = work.abstract_inverted_index.as_ref().map(in_order);
    let entry = Source {
        tier: if is_reviewed { Tier::PeerReviewed } else { Tier::OfficialOrPreprint },
        authors: authors(
            work.authorships.into_iter().filter_map(|authorship| authorship.author?.display_name),
        ),
        venue: venue.and_then(|venue| venue.display_name),
        ..entry(source, &work.title.unwrap_or_default(), &address, summary.as_deref())
    };
    of_year(entry, work.publication_year)
}
