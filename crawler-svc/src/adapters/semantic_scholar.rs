//! Semantic Scholar's paper search.

use questline_knowledge::{Source, Tier};
use questline_net::web::WebError;
use reqwest::header::HeaderMap;
use serde::Deserialize;

use super::common::{Page, PageRequest, authors, entry, of_year};
use crate::fetcher::Fetcher;
use crate::sources::CrawlSource;

const FIELDS: &str = "title,abstract,year,venue,authors,externalIds,publicationTypes";
/// A search gives no result past this.
const LAST_RESULT: usize = 1000;

#[derive(Deserialize)]
struct Papers {
    /// Tells a search with no results from an error.
    #[serde(rename = "total")]
    _total: u64,
    next: Option<usize>,
    #[serde(default)]
    data: Vec<Paper>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Paper {
    paper_id: Option<String>,
    title: Option<String>,
    r#abstract: Option<String>,
    year: Option<u16>,
    venue: Option<String>,
    authors: Option<Vec<Author>>,
    external_ids: Option<Ids>,
    publication_types: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Author {
    name: Option<String>,
}

#[derive(Default, Deserialize)]
struct Ids {
    #[serde(rename = "DOI")]
    doi: Option<String>,
    #[serde(rename = "ArXiv")]
    arxiv: Option<String>,
}

pub(crate) async fn page(
    fetcher: &Fetcher<'_>,
    request: PageRequest<'_>,
) -> Result<Page, WebError> {
    let size = request.size().to_string();
    let url = request.source.url_with(&[
        ("query", request.query),
        ("fields", FIELDS),
        ("limit", &size),
        ("offset", request.cursor.unwrap_or("0")),
    ]);
    let mut headers = HeaderMap::new();
    if let Some(key) = request.source.key() {
        headers.insert(
            "x-api-key",
            key.parse().map_err(|_| WebError::Refused("the key is not valid".to_owned()))?,
        );
    }
    let Papers { next, data, .. } =
        fetcher.get(&url, &headers, |reply| reply.success()?.json()).await?;
    let entries = data.into_iter().map(|paper| entry_of(request.source, paper));
    let next = next.filter(|next| next + request.size() <= LAST_RESULT);
    Ok(Page { entries: entries.collect(), next: next.map(|next| next.to_string()) })
}

fn entry_of(source: &CrawlSource, paper: Paper) -> Source {
    let Ids { doi, arxiv } = paper.external_ids.unwrap_or_default();
    let own_page = paper.paper_id.map(|id| format!("https://www.semanticscholar.org/paper/{id}"));
    let venue = paper.venue.filter(|venue| !venue.is_empty());
    // It calls preprints journal articles too.
    let is_reviewed = venue.as_ref().is_some_and(|venue| !venue.to_lowercase().contains("rxiv"))
        && paper
            .publication_types
            .iter()
            .flatten()
            .any(|kind| kind == "JournalArticle" || kind == "Conference");
    let address = doi.map(|doi| format!("https://doi.org/{doi}")).or(own_page).unwrap_or_default();
    let entry = Source {
        tier: if is_reviewed { Tier::PeerReviewed } else { Tier::OfficialOrPreprint },
        authors: authors(paper.authors.into_iter().flatten().filter_map(|author| author.name)),
        external_id: arxiv.map(|id| format!("arXiv:{id}")),
        venue,
        ..entry(source, &paper.title.unwrap_or_default(), &address, paper.r#abstract.as_deref())
    };
    of_year(entry, paper.year)
}
