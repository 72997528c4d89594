use std::collections::BTreeMap;

use questline_knowledge::{Source, Tier};
use questline_net::web::WebError;
use serde::Deserialize;

use super::{Asking, Page, authors, entry, of_year};
use crate::manners::Visitor;

#[derive(Deserialize)]
struct Works {
    meta: Meta,
    results: Vec<Work>,
}

#[derive(Deserialize)]
struct Meta {
    next_cursor: Option<String>,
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

fn in_order(index: &BTreeMap<String, Vec<u32>>) -> String {
    let by_place: BTreeMap<_, _> = index
        .iter()
        .flat_map(|(word, places)| places.iter().map(move |place| (place, word.as_str())))
        .collect();
    by_place.into_values().collect::<Vec<_>>().join(" ")
}

pub(crate) async fn page(visitor: &Visitor<'_>, asking: Asking<'_>) -> Result<Page, WebError> {
    let size = asking.size().to_string();
    let mut url = asking.origin.url_with(&[
        ("search", asking.query),
        ("per-page", &size),
        ("cursor", asking.cursor.unwrap_or("*")),
    ]);
    url.query_pairs_mut().extend_pairs(asking.origin.key().map(|key| ("api_key", key)));
    let Works { meta, results } =
        visitor.get(&url, &Default::default(), |reply| reply.success()?.json()).await?;
    let entries = results.into_iter().map(|work| {
        let venue = work.primary_location.and_then(|location| location.source);
        let is_in_reviewed_venue = matches!(
            venue.as_ref().and_then(|venue| venue.r#type.as_deref()),
            Some("journal" | "conference")
        );
        let is_reviewed =
            is_in_reviewed_venue && matches!(work.r#type.as_deref(), Some("article" | "review"));
        // With no address, a retracted work is left out and counted.
        let address =
            work.doi.or(work.id).filter(|_| work.is_retracted != Some(true)).unwrap_or_default();
        let summary = work.abstract_inverted_index.as_ref().map(in_order);
        let entry = Source {
            tier: if is_reviewed { Tier::PeerReviewed } else { Tier::OfficialOrPreprint },
            authors: authors(
                work.authorships
                    .into_iter()
                    .filter_map(|authorship| authorship.author?.display_name),
            ),
            venue: venue.and_then(|venue| venue.display_name),
            ..entry(asking.origin, &work.title.unwrap_or_default(), &address, summary.as_deref())
        };
        of_year(entry, work.publication_year)
    });
    Ok(Page { entries: entries.collect(), next: meta.next_cursor })
}
