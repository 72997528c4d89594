//! `web_search`, on SearXNG or Brave.

use std::sync::Arc;

use questline_core::degradation::Level;
use questline_core::tool::{Tool, ToolError};
use reqwest::Url;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::client::OFF;
use super::{Http, Web, WebError, plain_text, with_retries};
use questline_core::blocking;
use questline_knowledge::Tier;

const BRAVE_MAX_WORDS: usize = 50;

pub(crate) struct WebSearch(pub Arc<Web>);

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Query {
    #[schemars(length(min = 1, max = 400))]
    pub query: String,
    /// 5 by default.
    #[schemars(range(min = 1, max = 20))]
    pub limit: Option<usize>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Results {
    pub results: Vec<Found>,
    /// `searxng`, `brave` or `knowledge_base`.
    pub origin: String,
    /// Why the knowledge base answered in place of the web.
    pub fallback: Option<String>,
    degradation_level: Level,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Found {
    pub title: String,
    pub url: String,
    pub snippet: String,
    pub published: Option<String>,
    pub tier: Tier,
}

#[derive(Deserialize)]
struct Listed {
    #[serde(default)]
    title: String,
    url: String,
    #[serde(alias = "description")]
    content: Option<String>,
    #[serde(alias = "publishedDate")]
    page_age: Option<String>,
}

#[derive(Deserialize)]
struct Listing {
    results: Vec<Listed>,
    #[serde(default)]
    unresponsive_engines: Vec<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
struct BraveReply {
    /// Tells a search with no results from some other JSON.
    #[serde(rename = "query")]
    _query: serde::de::IgnoredAny,
    web: Option<Listing>,
}

fn endpoint(base: &str, path: &str, parameters: &[(&str, &str)]) -> Result<Url, WebError> {
    let base = base.trim_end_matches('/').trim_end_matches(path);
    Url::parse_with_params(&format!("{base}{path}"), parameters)
        .map_err(|_| WebError::Refused("the search engine's URL is not valid".to_owned()))
}

fn refused(problem: &str) -> WebError {
    WebError::Refused(problem.to_owned())
}

impl Web {
    async fn search(
        &self,
        query: &str,
        limit: usize,
    ) -> Result<(&'static str, Vec<Listed>), WebError> {
        match (&self.settings.searxng_url, &self.settings.brave_key) {
            _ if !self.settings.enabled => Err(refused(OFF)),
            (Some(base), _) => Ok(("searxng", self.ask_searxng(base.expose(), query).await?)),
            (None, Some(key)) => Ok(("brave", self.ask_brave(key.expose(), query, limit).await?)),
            (None, None) => {
                Err(refused("no search engine is set; set web.searxng_url or web.brave_key"))
            }
        }
    }

    async fn ask_searxng(&self, base: &str, query: &str) -> Result<Vec<Listed>, WebError> {
        let url = endpoint(base, "/search", &[("q", query), ("format", "json"), ("pageno", "1")])?;
        let reply = self.http.follow(Http::get(url.clone()), Some(&url)).await?;
        if reply.status == 403 {
            return Err(refused("SearXNG answered 403; add json to its search.formats"));
        }
        // Its limiter allows four such searches an hour, so another attempt would not help.
        if reply.status == 429 {
            return Err(refused(
                "SearXNG answered 429; add Questline's address to pass_ip in its limiter.toml",
            ));
        }
        let Listing { results, unresponsive_engines } = reply.success()?.json()?;
        if results.is_empty() && !unresponsive_engines.is_empty() {
            return Err(WebError::Transient("SearXNG's engines did not answer".to_owned(), None));
        }
        Ok(results)
    }

    async fn ask_brave(
        &self,
        key: &str,
        query: &str,
        limit: usize,
    ) -> Result<Vec<Listed>, WebError> {
        let words: Vec<_> = query.split_whitespace().take(BRAVE_MAX_WORDS).collect();
        let parameters = [("q", &*words.join(" ")), ("count", &limit.to_string())];
        let url = endpoint(&self.settings.brave_url, "/res/v1/web/search", &parameters)?;
        let key = key.parse().map_err(|_| refused("web.brave_key is not valid"))?;
        let mut request = Http::get(url.clone());
        request.headers_mut().insert("x-subscription-token", key);
        let reply: BraveReply = self.http.follow(request, Some(&url)).await?.success()?.json()?;
        Ok(reply.web.map(|web| web.results).unwrap_or_default())
    }

    async fn search_or_fall_back(&self, query: &str, limit: usize) -> Result<Results, ToolError> {
        let why = match with_retries(2, || self.search(query, limit)).await {
            Ok((origin, listed)) => {
                let found = listed.into_iter().take(limit).map(|result| Found {
                    title: plain_text(&result.title, 300),
                    snippet: plain_text(&result.content.unwrap_or_default(), 600),
                    published: result.page_age.and_then(|time| {
                        Some(time.get(..10)?.parse::<chrono::NaiveDate>().ok()?.to_string())
                    }),
                    url: result.url,
                    // Nobody has vouched for a search result.
                    tier: Tier::Community,
                });
                return Ok(Results {
                    results: found.collect(),
                    origin: origin.to_owned(),
                    fallback: None,
                    degradation_level: Level::Full,
                });
            }
            Err(error) => error.to_string(),
        };
        let hits = self
            .knowledge_base
            .latest()
            .await?
            .search(&[query], None, limit)
            .citations
            .into_iter()
            .map(|hit| hit.source);
        let found = hits.map(|source| Found {
            title: source.title,
            url: source.doi_or_url,
            snippet: source.finding.unwrap_or_default(),
            published: source.published,
            tier: source.tier,
        });
        Ok(Results {
            results: found.collect(),
            origin: "knowledge_base".to_owned(),
            fallback: Some(why),
            degradation_level: Level::KnowledgeOnly,
        })
    }
}

impl Tool for WebSearch {
    type Input = Query;
    type Output = Results;
    const NAME: &'static str = "web_search";
    const DESCRIPTION: &'static str =
        "Searches the web. Offline or on failure it answers from the knowledge base, and says so.";

    fn call(&self, Query { query, limit }: Query) -> Result<Results, ToolError> {
        blocking::wait(self.0.search_or_fall_back(&query, limit.unwrap_or(5)))
    }
}
