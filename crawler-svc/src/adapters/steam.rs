use std::sync::LazyLock;

use chrono::DateTime;
use questline_knowledge::{Kind, Source, Tier};
use questline_net::web::WebError;
use regex::Regex;
use serde::Deserialize;

use super::{Asking, Page, authors, dated, entry};
use crate::manners::Visitor;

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
pub(crate) async fn page(visitor: &Visitor<'_>, asking: Asking<'_>) -> Result<Page, WebError> {
    let [app, count] = [asking.origin.written.appid.unwrap_or_default() as usize, asking.size()]
        .map(|number| number.to_string());
    let mut url = asking.origin.url_with(&[("appid", &app), ("count", &count), ("maxlength", "0")]);
    url.query_pairs_mut().extend_pairs(asking.cursor.map(|end| ("enddate", end)));
    let Envelope { appnews: News { newsitems } } =
        visitor.get(&url, &Default::default(), |reply| reply.success()?.json()).await?;
    let oldest =
        newsitems.iter().map(|item| item.date).min().filter(|_| newsitems.len() >= asking.size());
    let entries = newsitems.into_iter().map(|item| {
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
                asking.origin,
                &item.title,
                &item.url.trim().replace(' ', "%20"),
                Some(&BBCODE.replace_all(&item.contents, " ")),
            )
        };
        dated(entry, DateTime::from_timestamp(item.date, 0).filter(|_| item.date > 0))
    });
    Ok(Page { entries: entries.collect(), next: oldest.map(|date| date.to_string()) })
}
