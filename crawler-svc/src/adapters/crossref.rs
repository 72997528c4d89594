//! Crossref's works.

use questline_knowledge::{Source, Tier};
use questline_net::web::{WebError, plain_text};
use serde::Deserialize;

use super::common::{MAX_TITLE_CHARS, Page, PageRequest, authors, entry, of_year};
use crate::fetcher::Fetcher;
use crate::sources::CrawlSource;

#[derive(Deserialize)]
struct Envelope {
    message: Works,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Works {
    items: Vec<Work>,
    next_cursor: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Work {
    #[serde(rename = "DOI")]
    doi: Option<String>,
    r#type: String,
    title: Vec<String>,
    container_title: Vec<String>,
    author: Vec<Author>,
    r#abstract: Option<String>,
    issued: Date,
    created: Date,
}

#[derive(Deserialize)]
struct Author {
    given: Option<String>,
    family: Option<String>,
    name: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Date {
    date_parts: Vec<Vec<Option<u16>>>,
}

impl Date {
    fn year(&self) -> Option<u16> {
        *self.date_parts.first()?.first()?
    }
}

pub(crate) async fn page(
    fetcher: &Fetcher<'_>,
    request: PageRequest<'_>,
) -> Result<Page, WebError> {
    let rows = request.size().to_string();
    let url = request.source.url_with(&[
        ("query", request.query),
        ("rows", &rows),
        // With a cursor and no sort, the works come unranked.
        ("sort", "relevance"),
        ("order", "desc"),
        ("cursor", request.cursor.unwrap_or("*")),
    ]);
    let Envelope { message } =
        fetcher.get(&url, &Default::default(), |reply| reply.success()?.json()).await?;
    // The last page has a cursor too.
    let next = message.next_cursor.filter(|_| message.items.len() >= request.size());
    let entries = message.items.into_iter().map(|work| entry_of(request.source, work));
    Ok(Page { entries: entries.collect(), next })
}

fn entry_of(source: &CrawlSource, work: Work) -> Source {
    let address = work.doi.map(|doi| format!("https://doi.org/{doi}")).unwrap_or_default();
    let names = work.author.into_iter().map(|author| {
        [author.given, author.family, author.name].map(Option::unwrap_or_default).join(" ")
    });
    let is_reviewed = matches!(work.r#type.as_str(), "journal-article" | "proceedings-article");
    let entry = Source {
        tier: if is_reviewed { Tier::PeerReviewed } else { Tier::OfficialOrPreprint },
        authors: authors(names),
        venue: work.container_title.first().map(|venue| plain_text(venue, MAX_TITLE_CHARS)),
        ..entry(
            source,
            work.title.first().map_or("", String::as_str),
            &address,
            work.r#abstract.as_deref(),
        )
    };
    of_year(entry, work.issued.year().or(work.created.year()))
}
