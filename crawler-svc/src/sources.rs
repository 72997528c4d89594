//! The sources file.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use chrono::DateTime;
use croner::Cron;
use questline_core::Timestamp;
use questline_core::seconds::Seconds;
use questline_knowledge::Tier;
use questline_net::web::Reply;
use reqwest::Url;
use serde::de::IgnoredAny;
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
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Arxiv => "arxiv",
            Self::Crossref => "crossref",
            Self::Openalex => "openalex",
            Self::SemanticScholar => "semantic_scholar",
            Self::Feed => "feed",
            Self::Steam => "steam",
            Self::Mediawiki => "mediawiki",
        }
    }

    fn usual_url(self) -> Option<&'static str> {
        match self {
            Self::Arxiv => Some("https://export.arxiv.org/api/query"),
            Self::Crossref => Some("https://api.crossref.org/works"),
            Self::Openalex => Some("https://api.openalex.org/works"),
            Self::SemanticScholar => Some("https://api.semanticscholar.org/graph/v1/paper/search"),
            Self::Steam => Some("https://api.steampowered.com/ISteamNews/GetNewsForApp/v2/"),
            Self::Feed | Self::Mediawiki => None,
        }
    }

    /// The pause that the service wants between requests.
    fn usual_interval(self) -> Duration {
        Duration::from_millis(match self {
            Self::Arxiv => 3000,
            Self::Crossref | Self::SemanticScholar | Self::Steam | Self::Mediawiki => 1000,
            Self::Feed => 200,
            Self::Openalex => 100,
        })
    }

    pub(crate) fn finds_papers(self) -> bool {
        matches!(self, Self::Arxiv | Self::Crossref | Self::Openalex | Self::SemanticScholar)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File<Entry> {
    sources: Vec<Entry>,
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
    #[serde(default)]
    pub namespaces: Vec<u32>,
    key_variable: Option<String>,
    limit: Option<usize>,
    interval_seconds: Option<Seconds>,
    robots: Option<bool>,
    #[serde(default)]
    pub keep_all: bool,
}

/// A source that has been checked, with its address and schedule parsed.
pub(crate) struct CrawlSource {
    pub written: Written,
    pub url: Url,
    schedule: Cron,
}

pub(crate) fn parse(text: &str, packs: &[&str]) -> Result<Vec<CrawlSource>, String> {
    let File::<Written> { sources } = serde_saphyr::from_str(text).map_err(|error| {
        let problem = error.without_snippet();
        if has_wrong_top_level(text) {
            return format!("{problem}; the file must hold a list under `sources:`");
        }
        problem.to_string()
    })?;
    if sources.len() > MAX_SOURCES {
        return Err(format!("there may be {MAX_SOURCES} sources at most"));
    }
    let mut names = HashSet::new();
    let mut checked = Vec::new();
    for written in sources {
        let place = format!("source {:?}", written.name);
        if !names.insert(written.name.clone()) {
            return Err(format!("{place}: the name is used twice"));
        }
        checked.push(
            CrawlSource::new(written, packs).map_err(|problem| format!("{place}: {problem}"))?,
        );
    }
    Ok(checked)
}

/// Whether the text is sound YAML, but not a list under `sources:`.
fn has_wrong_top_level(text: &str) -> bool {
    let is_yaml = serde_saphyr::from_str::<IgnoredAny>(text).is_ok();
    is_yaml && serde_saphyr::from_str::<File<IgnoredAny>>(text).is_err()
}

impl CrawlSource {
    fn new(written: Written, packs: &[&str]) -> Result<Self, String> {
        if !packs.contains(&written.pack.as_str()) {
            return Err(format!("its pack must be one of: {}", packs.join(", ")));
        }
        let usual = written.kind.usual_url();
        let address = written.url.as_deref().or(usual).ok_or("it needs a url")?;
        let mut url = match Url::parse(address.trim()) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => url,
            _ => return Err("its url must start with http:// or https://".to_owned()),
        };
        // An address with no path names only another host for the same service.
        if url.path() == "/"
            && let Some(Ok(usual)) = usual.map(Url::parse)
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
        self.written.interval_seconds.map_or(self.written.kind.usual_interval(), Seconds::duration)
    }

    /// arXiv throttles with 406 as well as 429, and does not say for how long.
    pub(crate) fn is_throttled_by(&self, reply: &Reply) -> bool {
        self.written.kind == Kind::Arxiv && matches!(reply.status.as_u16(), 406 | 429)
    }

    /// An API's published terms govern it. Its host's robots.txt is written for crawlers of pages.
    pub(crate) fn obeys_robots(&self) -> bool {
        self.written.robots.unwrap_or(self.written.kind == Kind::Feed)
    }

    /// The API key, from the environment variable that the source names.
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
        let source =
            parse("sources: [{name: a, kind: arxiv, pack: p, schedule: 0 3 * * *}]", &["p"])
                .unwrap()
                .remove(0);
        let hour = 3_600_000;
        assert!(
            source.is_due(None, 0)
                && source.is_due(Some(2 * hour), 3 * hour)
                && source.is_due(Some(3 * hour + 9), 27 * hour)
        );
        assert!(!source.is_due(Some(3 * hour + 9), 26 * hour));
    }

    #[test]
    fn only_a_wrong_top_level_gets_the_hint() {
        let has_hint =
            |text| parse(text, &["p"]).err().unwrap().contains("a list under `sources:`");
        for text in ["", "- name: a", "source: []", "sources: {name: a}", "just words"] {
            assert!(has_hint(text), "{text}");
        }
        for text in [
            "sources: [{name: a",
            "sources:\n  - name: a\n kind: feed",
            "sources: [{name: a, kind: blog, pack: p, schedule: '@daily'}]",
            "sources: [{name: a, kind: arxiv, pack: p}]",
            "sources: [{name: a, kind: arxiv, pack: p, schedule: '@daily', limt: 5}]",
        ] {
            assert!(!has_hint(text), "{text}");
        }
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
