//! RSS and Atom.

use feed_rs::model::{Entry, Feed};
use questline_knowledge::{Kind, Source, Tier};
use questline_net::web::{Reply, WebError, plain_text};
use reqwest::Url;
use reqwest::header::{ETAG, HeaderMap, IF_MODIFIED_SINCE, IF_NONE_MATCH, LAST_MODIFIED};
use serde::{Deserialize, Serialize};

use super::common::{MAX_TITLE_CHARS, authors, dated, entry};
use crate::fetcher::Fetcher;
use crate::sources::CrawlSource;

/// What the last crawl learnt of the feed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Checkpoint {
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

/// The caller keeps the new checkpoint only once the entries are stored.
pub(crate) async fn read(
    fetcher: &Fetcher<'_>,
    source: &CrawlSource,
    checkpoint: &Checkpoint,
) -> Result<(Vec<Source>, Checkpoint), WebError> {
    let url = checkpoint
        .moved_to
        .as_ref()
        .and_then(|url| Url::parse(url).ok())
        .unwrap_or(source.url.clone());
    let conditions =
        [(IF_NONE_MATCH, &checkpoint.etag), (IF_MODIFIED_SINCE, &checkpoint.last_modified)];
    let headers: HeaderMap = conditions
        .into_iter()
        .filter_map(|(name, value)| Some((name, value.as_ref()?.parse().ok()?)))
        .collect();
    let read = |reply: Reply| match reply.status.as_u16() {
        304 => Ok((Vec::new(), checkpoint.clone())),
        410 => Ok((Vec::new(), Checkpoint { is_gone: true, ..Checkpoint::default() })),
        _ => {
            let reply = reply.success()?;
            let Feed { title, entries, .. } = parse(&reply)?;
            let venue = title.map(|title| plain_text(&title.content, MAX_TITLE_CHARS));
            let etag = reply.header(ETAG).map(str::to_owned);
            let last_modified = reply.header(LAST_MODIFIED).map(str::to_owned);
            let news = entries
                .into_iter()
                .map(|item| Source { venue: venue.clone(), ..news(source, &reply.url, item) });
            Ok((news.collect(), Checkpoint { etag, last_modified, ..checkpoint.clone() }))
        }
    };
    let (entries, mut checkpoint) = fetcher.get(&url, &headers, read).await?;
    if let Some(url) = fetcher.moved_to() {
        checkpoint.moved_to = Some(url.into());
    }
    Ok((entries, checkpoint))
}

fn news(source: &CrawlSource, feed: &Url, item: Entry) -> Source {
    let link = item.links.iter().find(|link| {
        link.rel.as_deref().is_none_or(|rel| rel == "alternate") && link.target.is_none()
    });
    let is_web = |url: &Url| matches!(url.scheme(), "http" | "https");
    let address = link
        .and_then(|link| feed.join(link.href.trim()).ok())
        .or(Url::parse(&item.id).ok())
        .filter(is_web);
    let address = match address {
        Some(url) => url.into(),
        None if item.id.is_empty() => String::new(),
        // An item with no page is cited by its place in the feed. The feed's query is left off, since it may hold a key.
        None => format!("{}{}#{}", feed.origin().ascii_serialization(), feed.path(), item.id),
    };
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
        external_id: (!item.id.is_empty()).then(|| format!("{}:{}", source.written.name, item.id)),
        ..entry(source, &title.unwrap_or_default(), &address, text.as_deref())
    };
    dated(entry, item.published.or(item.updated))
}
