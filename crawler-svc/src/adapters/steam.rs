//! A game's news on Steam.

use std::sync::LazyLock;

use chrono::DateTime;
use questline_knowledge::{Kind, Source, Tier};
use questline_net::web::WebError;
use regex::Regex;
use serde::Deserialize;

use super::common::{Page, PageRequest, authors, dated, entry};
use crate::fetcher::Fetcher;
use crate::sources::CrawlSource;

/// An image with its address, or one of Steam's tags. Other brackets, as in `[Ranked]`, are text.
static BBCODE: LazyLock<Regex> = LazyLock::new(|| {
    let tags = r"b|i|u|p|h[1-6]|hr|url|img|list|olist|\*|quote|code|strike|spoiler|table|tr|th|td|previewyoutube|expand|dynamiclink";
    Regex::new(&format!(r"(?i)\[img\][^\[]*\[/img\]|\[/?({tags})([= ][^\]]*)?\]"))
        .expect("a valid pattern")
});

#[derive(Deserialize)]
struct Envelope {
    appnews: News,
}

#[derive(Deserialize)]
struct News {
    newsitems: Vec<Item>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    gid: String,
    title: String,
    url: String,
    author: String,
    contents: String,
    feedlabel: Option<String>,
    feedname: String,
    date: i64,
}

/// There is no cursor, so it walks back in time.
pub(crate) async fn page(
    fetcher: &Fetcher<'_>,
    request: PageRequest<'_>,
) -> Result<Page, WebError> {
    let app = request.source.written.appid.unwrap_or_default().to_string();
    let count = request.size().to_string();
    let mut url =
        request.source.url_with(&[("appid", &app), ("count", &count), ("maxlength", "0")]);
    url.query_pairs_mut().extend_pairs(request.cursor.map(|end| ("enddate", end)));
    let Envelope { appnews: News { newsitems } } =
        fetcher.get(&url, &Default::default(), |reply| reply.success()?.json()).await?;
    let oldest =
        newsitems.iter().map(|item| item.date).min().filter(|_| newsitems.len() >= request.size());
    let entries = newsitems.into_iter().map(|item| entry_of(request.source, item));
    Ok(Page { entries: entries.collect(), next: oldest.map(|date| date.to_string()) })
}

fn entry_of(source: &CrawlSource, item: Item) -> Source {
    let entry = Source {
        kind: Kind::News,
        tier: if item.feedname.starts_with("steam_") {
            Tier::OfficialOrPreprint
        } else {
            Tier::Industry
        },
        authors: authors([item.author].into_iter()),
        venue: item.feedlabel,
        external_id: (!item.gid.is_empty()).then(|| format!("steam:{}", item.gid)),
        ..entry(
            source,
            &item.title,
            &item.url.trim().replace(' ', "%20"),
            Some(&BBCODE.replace_all(&item.contents, " ")),
        )
    };
    dated(entry, DateTime::from_timestamp(item.date, 0).filter(|_| item.date > 0))
}
