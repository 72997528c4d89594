//! RSS and Atom.

use feed_rs::model::{Entry, Feed};
use questline_knowledge::{Kind, Source, Tier};
use questline_net::web::{Reply, WebError, plain_text};
use reqwest::Url;
use reqwest::header::{ETAG, HeaderMap, IF_MODIFIED_SINCE, IF_NONE_MATCH, LAST_MODIFIED};
use serde::{Deserialize, Serialize};

use super::{MAX_TITLE_CHARS, authors, dated, entry};
use crate::manners::Visitor;
use crate::sources::Origin;

/// What the last crawl learnt of the feed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Memory {
    etag: Option<String>,
    last_modified: Option<String>,
    moved_to: Option<String>,
    pub is_gone: bool,
}

pub(super) fn parse(reply: &Reply) -> Result<Feed, WebError> {
    // The parser's own stand-in ids are random, or follow the title.
    let parser = feed_rs::parser::Builder::new()
        .base_uri(Some(&reply.url))
        .id_generator(|_, _, _| String::new())
        .build();
    parser
        .parse(&reply.body[..])
        .map_err(|error| WebError::Refused(format!("the reply is not a feed: {error}")))
}

/// The caller keeps the new memory only once the entries are stored.
pub(crate) async fn read(
    visitor: &Visitor<'_>,
    origin: &Origin,
    memory: &Memory,
) -> Result<(Vec<Source>, Memory), WebError> {
    let url =
        memory.moved_to.as_ref().and_then(|url| Url::parse(url).ok()).unwrap_or(origin.url.clone());
    let conditions = [(IF_NONE_MATCH, &memory.etag), (IF_MODIFIED_SINCE, &memory.last_modified)];
    let headers: HeaderMap = conditions
        .into_iter()
        .filter_map(|(name, value)| Some((name, value.as_ref()?.parse().ok()?)))
        .collect();
    let read = |reply: Reply| match reply.status.as_u16() {
        304 => Ok((Vec::new(), memory.clone())),
        410 => Ok((Vec::new(), Memory { is_gone: true, ..Memory::default() })),
        _ => {
            let reply = reply.success()?;
            let Feed { title, entries, .. } = parse(&reply)?;
            let venue = title.map(|title| plain_text(&title.content, MAX_TITLE_CHARS));
            let [etag, last_modified] =
                [ETAG, LAST_MODIFIED].map(|name| reply.header(name).map(str::to_owned));
            let news = entries
                .into_iter()
                .map(|item| Source { venue: venue.clone(), ..news(origin, &reply.url, item) });
            Ok((news.collect(), Memory { etag, last_modified, ..memory.clone() }))
        }
    };
    let (entries, memory) = visitor.get(&url, &headers, read).await?;
    Ok((
        entries,
        Memory {
            moved_to: visitor.moved_to().map(String::from).or(memory.moved_to.clone()),
            ..memory
        },
    ))
}

fn news(origin: &Origin, feed: &Url, item: Entry) -> Source {
    let link = item.links.iter().find(|link| {
        link.rel.as_deref().is_none_or(|rel| rel == "alternate") && link.target.is_none()
    });
    let is_web = |url: &Url| matches!(url.scheme(), "http" | "https");
    let address = link
        .and_then(|link| feed.join(link.href.trim()).ok())
        .or(Url::parse(&item.id).ok())
        .filter(is_web);
    // An item with no page of its own is cited by its place in the feed, whose address may hold a key.
    let place = || format!("{}{}#{}", feed.origin().ascii_serialization(), feed.path(), item.id);
    let address =
        address.map(String::from).or((!item.id.is_empty()).then(place)).unwrap_or_default();
    let text = [
        item.summary.map(|summary| summary.content),
        item.content.and_then(|content| content.body),
    ];
    let text = text.into_iter().flatten().max_by_key(String::len);
    let title =
        item.title.map(|title| title.content).or(text.as_ref().map(|text| plain_text(text, 80)));
    let entry = Source {
        kind: Kind::News,
        tier: Tier::Industry,
        authors: authors(item.authors.into_iter().filter_map(|author| author.name)),
        // An id such as "1" is unique only within its feed.
        external_id: (!item.id.is_empty()).then(|| format!("{}:{}", origin.written.name, item.id)),
        ..entry(origin, &title.unwrap_or_default(), &address, text.as_deref())
    };
    dated(entry, item.published.or(item.updated))
}
