//! The sources file.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use chrono::DateTime;
use croner::Cron;
use questline_core::Timestamp;
use questline_core::seconds::Seconds;
use questline_knowledge::Tier;
use reqwest::Url;
use serde::{Deserialize, Serialize};

const MAX_SOURCES: usize = 1000;
/// Semantic Scholar gives no more for one query.
const MAX_RESULTS: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Arxiv,
    Crossref,
    Openalex,
    #[serde(alias = "semanticscholar", alias = "semantic-scholar")]
    SemanticScholar,
    #[serde(alias = "rss", alias = "atom")]
    Feed,
    #[serde(alias = "steam_news")]
    Steam,
    Mediawiki,
}

impl Kind {
    /// Its name, its usual address, and the milliseconds that it wants between requests.
    fn rules(self) -> (&'static str, Option<&'static str>, u64) {
        match self {
            Self::Arxiv => ("arxiv", Some("https://export.arxiv.org/api/query"), 3000),
            Self::Crossref => ("crossref", Some("https://api.crossref.org/works"), 200),
            Self::Openalex => ("openalex", Some("https://api.openalex.org/works"), 100),
            Self::SemanticScholar => (
                "semantic_scholar",
                Some("https://api.semanticscholar.org/graph/v1/paper/search"),
                1000,
            ),
            Self::Feed => ("feed", None, 200),
            Self::Steam => {
                ("steam", Some("https://api.steampowered.com/ISteamNews/GetNewsForApp/v2/"), 1000)
            }
            Self::Mediawiki => ("mediawiki", None, 1000),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.rules().0
    }

    pub(crate) fn finds_papers(self) -> bool {
        matches!(self, Self::Arxiv | Self::Crossref | Self::Openalex | Self::SemanticScholar)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    sources: Vec<Written>,
}

/// One source as the file gives it. docs/crawler.md describes each field.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Written {
    pub name: String,
    pub kind: Kind,
    pub pack: String,
    schedule: String,
    url: Option<String>,
    pub query: Option<String>,
    pub title: Option<String>,
    pub tier: Option<Tier>,
    pub appid: Option<u32>,
    pub corpus: Option<PathBuf>,
    key_variable: Option<String>,
    limit: Option<usize>,
    interval_seconds: Option<Seconds>,
    robots: Option<bool>,
    #[serde(default)]
    pub keep_all: bool,
}

pub(crate) struct Origin {
    pub written: Written,
    pub url: Url,
    schedule: Cron,
}

pub(crate) fn parse(text: &str, packs: &[&str]) -> Result<Vec<Origin>, String> {
    let File { sources } = serde_saphyr::from_str(text).map_err(|error| {
        format!("{}; the file must hold a list under `sources:`", error.without_snippet())
    })?;
    if sources.len() > MAX_SOURCES {
        return Err(format!("there may be {MAX_SOURCES} sources at most"));
    }
    let mut names = HashSet::new();
    let check = |written: Written| {
        let name = written.name.clone();
        let origin = if names.insert(name.clone()) {
            Origin::new(written, packs)
        } else {
            Err("the name is used twice".to_owned())
        };
        origin.map_err(|problem| format!("source {name:?}: {problem}"))
    };
    sources.into_iter().map(check).collect()
}

impl Origin {
    fn new(written: Written, packs: &[&str]) -> Result<Self, String> {
        if !packs.contains(&written.pack.as_str()) {
            return Err(format!("its pack must be one of: {}", packs.join(", ")));
        }
        let usual = written.kind.rules().1;
        let url = Url::parse(written.url.as_deref().or(usual).ok_or("it needs a url")?.trim()).ok();
        let mut url = url
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or("its url must start with http:// or https://")?;
        if let Some(usual) =
            usual.and_then(|usual| Url::parse(usual).ok()).filter(|_| url.path() == "/")
        {
            url.set_path(usual.path());
        }
        if written.limit.is_some_and(|limit| !(1..=MAX_RESULTS).contains(&limit)) {
            return Err(format!("its limit must be from 1 to {MAX_RESULTS}"));
        }
        if written.kind == Kind::Steam && written.appid.is_none() {
            return Err("it needs an appid".to_owned());
        }
        let schedule = written.schedule.parse().map_err(|error| {
            format!("its schedule is not a cron line such as \"0 3 * * *\": {error}")
        })?;
        Ok(Self { written, url, schedule })
    }

    /// A source that was never crawled is due at once.
    pub(crate) fn is_due(&self, last: Option<Timestamp>, now: Timestamp) -> bool {
        let Some(last) = last.and_then(|last| DateTime::from_timestamp((last / 1000) as i64, 0))
        else {
            return true;
        };
        self.schedule
            .find_next_occurrence(&last, false)
            .is_ok_and(|next| next.timestamp_millis() <= now as i64)
    }

    /// The most results that one crawl takes for one query.
    pub(crate) fn limit(&self) -> usize {
        self.written.limit.unwrap_or(200)
    }

    pub(crate) fn interval(&self) -> Duration {
        self.written
            .interval_seconds
            .map_or(Duration::from_millis(self.written.kind.rules().2), Seconds::duration)
    }

    /// An API's published terms govern it. Its host's robots.txt is written for crawlers of pages.
    pub(crate) fn obeys_robots(&self) -> bool {
        self.written.robots.unwrap_or(self.written.kind == Kind::Feed)
    }

    pub(crate) fn key(&self) -> Option<String> {
        std::env::var(self.written.key_variable.as_ref()?).ok().filter(|key| !key.is_empty())
    }

    pub(crate) fn url_with(&self, parameters: &[(&str, &str)]) -> Url {
        let mut url = self.url.clone();
        url.query_pairs_mut().extend_pairs(parameters);
        url
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_is_due_at_its_next_time_after_the_last_crawl() {
        let origin =
            parse("sources: [{name: a, kind: arxiv, pack: p, schedule: 0 3 * * *}]", &["p"])
                .unwrap()
                .remove(0);
        let hour = 3_600_000;
        assert!(
            origin.is_due(None, 0)
                && origin.is_due(Some(2 * hour), 3 * hour)
                && origin.is_due(Some(3 * hour + 9), 27 * hour)
        );
        assert!(!origin.is_due(Some(3 * hour + 9), 26 * hour));
    }

    #[test]
    fn a_bad_source_is_named() {
        let refusal =
            |fields| parse(&format!("sources: [{{name: a, {fields}}}]"), &["p"]).err().unwrap();
        assert_eq!(
            refusal("kind: feed, pack: p, schedule: '@daily'"),
            "source \"a\": it needs a url"
        );
        assert!(refusal("kind: arxiv, pack: p, schedule: often").contains("cron"));
        assert!(refusal("kind: arxiv, pack: q, schedule: '@daily'").contains("one of: p"));
        assert!(
            refusal("kind: feed, pack: p, schedule: '@daily', url: 'file:///etc'").contains("http")
        );
    }
}
