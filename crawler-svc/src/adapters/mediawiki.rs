//! Mirrors a wiki's articles into a folder that `--corpus` reads. Each is `PAGE-REVISION/Title.wikitext`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use percent_encoding::{AsciiSet, CONTROLS, percent_encode};
use questline_net::web::{Reply, WebError};
use reqwest::Url;
use serde::Deserialize;

use crate::error::CrawlError;
use crate::fetcher::Fetcher;
use crate::sources::CrawlSource;

const PAGES_A_REQUEST: usize = 50;
const MAX_REQUESTS_A_LISTING: usize = 5000;
const MAX_NAME_BYTES: usize = 200;
const NOT_IN_NAMES: &AsciiSet = &CONTROLS.add(b'/').add(b'\\').add(b'%');

#[derive(Deserialize)]
struct Answer {
    error: Option<Refusal>,
    #[serde(default)]
    r#continue: BTreeMap<String, Scalar>,
    query: Option<Query>,
    batchcomplete: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Scalar {
    Text(String),
    Number(i64),
}

#[derive(Deserialize)]
struct Refusal {
    code: String,
}

#[derive(Deserialize)]
struct Query {
    #[serde(default)]
    pages: BTreeMap<String, Article>,
    #[serde(default)]
    namespaces: BTreeMap<String, Namespace>,
}

#[derive(Deserialize)]
struct Namespace {
    id: i64,
    /// Present, and empty, when the namespace holds articles.
    content: Option<String>,
}

/// A missing page has no id or no revision.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Article {
    pageid: u64,
    title: String,
    lastrevid: u64,
    revisions: Vec<Revision>,
}

/// Wikis before 1.32 have no slots.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Revision {
    #[serde(rename = "*")]
    text: Option<String>,
    slots: BTreeMap<String, Revision>,
}

/// How many pages a crawl wrote, and how many were current already.
pub(crate) struct Mirrored {
    pub written: usize,
    pub current: usize,
}

/// Fetches the pages that changed, and removes old revisions and deleted pages.
pub(crate) async fn mirror(
    fetcher: &Fetcher<'_>,
    source: &CrawlSource,
    folder: &Path,
) -> Result<Mirrored, CrawlError> {
    let unwritable = |error| CrawlError::Corpus(folder.to_owned(), error);
    let latest = latest_revisions(fetcher, source).await?;
    if latest.is_empty() {
        return Err(WebError::Refused("the wiki lists no articles".to_owned()).into());
    }
    let held = held(folder).map_err(unwritable)?;
    let stale: Vec<_> = latest
        .iter()
        .filter(|&(&page, &revision)| !held.contains(&(page, revision)))
        .map(|(page, _)| page.to_string())
        .collect();
    let remove = |&(page, revision): &(u64, u64)| {
        std::fs::remove_dir_all(folder.join(format!("{page}-{revision}"))).map_err(unwritable)
    };
    let mut written = 0;
    for ids in stale.chunks(PAGES_A_REQUEST) {
        let asked = [
            ("pageids", &*ids.join("|")),
            ("prop", "revisions"),
            ("rvprop", "content"),
            ("rvslots", "main"),
        ];
        for Article { pageid, title, revisions, .. } in query(fetcher, source, &asked).await? {
            let text = revisions
                .into_iter()
                .next()
                .and_then(|mut newest| newest.slots.remove("main").unwrap_or(newest).text);
            let Some((text, revision)) = text.zip(latest.get(&pageid)) else { continue };
            write(folder, &format!("{pageid}-{revision}"), &title, &text).map_err(unwritable)?;
            held.range((pageid, 0)..=(pageid, u64::MAX))
                .filter(|(_, old)| old != revision)
                .try_for_each(remove)?;
            written += 1;
        }
    }
    held.iter().filter(|(page, _)| !latest.contains_key(page)).try_for_each(remove)?;
    Ok(Mirrored { written, current: latest.len() - stale.len() })
}

/// Each article's newest revision, by its page's id.
async fn latest_revisions(
    fetcher: &Fetcher<'_>,
    source: &CrawlSource,
) -> Result<BTreeMap<u64, u64>, WebError> {
    let mut latest = BTreeMap::new();
    // A listing covers one namespace.
    for namespace in namespaces(fetcher, source).await? {
        let asked = [
            ("generator", "allpages"),
            ("gapnamespace", &namespace),
            ("gaplimit", "max"),
            ("prop", "info"),
        ];
        let pages = query(fetcher, source, &asked).await?.into_iter();
        latest.extend(
            pages.filter(|page| page.lastrevid > 0).map(|page| (page.pageid, page.lastrevid)),
        );
    }
    Ok(latest)
}

/// The numbers of those that the source names, or else of the main one and the others that hold articles.
async fn namespaces(fetcher: &Fetcher<'_>, source: &CrawlSource) -> Result<Vec<String>, WebError> {
    if !source.written.namespaces.is_empty() {
        return Ok(source.written.namespaces.iter().map(u32::to_string).collect());
    }
    let url = query_url(source, &[("meta", "siteinfo"), ("siprop", "namespaces")]);
    let answer = fetcher.get(&url, &Default::default(), read).await?;
    let all = answer.query.into_iter().flat_map(|query| query.namespaces.into_values());
    let others = all.filter(|namespace| namespace.id > 0 && namespace.content.is_some());
    Ok([0]
        .into_iter()
        .chain(others.map(|namespace| namespace.id))
        .map(|id| id.to_string())
        .collect())
}

fn query_url(source: &CrawlSource, asked: &[(&str, &str)]) -> Url {
    source.url_with(&[&[("action", "query"), ("format", "json"), ("maxlag", "5")], asked].concat())
}

/// The pages of every reply, through each continuation.
async fn query(
    fetcher: &Fetcher<'_>,
    source: &CrawlSource,
    asked: &[(&str, &str)],
) -> Result<Vec<Article>, WebError> {
    let first = query_url(source, asked);
    let mut url = first.clone();
    let mut pages = Vec::new();
    for _ in 0..MAX_REQUESTS_A_LISTING {
        let answer = fetcher.get(&url, &Default::default(), read).await?;
        pages.extend(answer.query.into_iter().flat_map(|query| query.pages.into_values()));
        if answer.r#continue.is_empty() {
            return Ok(pages);
        }
        let previous = std::mem::replace(&mut url, first.clone());
        url.query_pairs_mut().extend_pairs(answer.r#continue.into_iter().map(|(name, value)| {
            match value {
                Scalar::Text(text) => (name, text),
                Scalar::Number(number) => (name, number.to_string()),
            }
        }));
        if url == previous {
            break;
        }
    }
    Err(WebError::Refused("the wiki's listing does not end".to_owned()))
}

/// A refusal comes with status 200.
fn read(reply: Reply) -> Result<Answer, WebError> {
    let reply = reply.success()?;
    let answer: Answer = reply.json()?;
    let Some(Refusal { code }) = &answer.error else {
        let is_answer = answer.query.is_some()
            || answer.batchcomplete.is_some()
            || !answer.r#continue.is_empty();
        if !is_answer {
            return Err(WebError::Refused("the reply is not a wiki's".to_owned()));
        }
        return Ok(answer);
    };
    let problem = format!("the wiki answered {code:.60}");
    let is_transient = matches!(code.as_str(), "maxlag" | "ratelimited" | "readonly")
        || code.starts_with("internal_api_error_DB");
    Err(if is_transient {
        WebError::Transient(problem, reply.retry_after())
    } else {
        WebError::Refused(problem)
    })
}

/// Only folders named as ours, with nothing but wikitext inside, are ever removed.
fn held(folder: &Path) -> std::io::Result<BTreeSet<(u64, u64)>> {
    std::fs::create_dir_all(folder)?;
    let ours = |entry: std::fs::DirEntry| {
        let name = entry.file_name();
        let (page, revision) = name.to_str()?.split_once('-')?;
        let mut files = std::fs::read_dir(entry.path()).ok()?.flatten();
        files
            .all(|file| file.path().extension().is_some_and(|ending| ending == "wikitext"))
            .then_some((page.parse().ok()?, revision.parse().ok()?))
    };
    Ok(std::fs::read_dir(folder)?.flatten().filter_map(ours).collect())
}

fn write(folder: &Path, place: &str, title: &str, text: &str) -> std::io::Result<()> {
    let safe = |letter: char| {
        if letter.is_ascii() {
            percent_encode(&[letter as u8], NOT_IN_NAMES).to_string()
        } else {
            letter.into()
        }
    };
    let name: String = title.trim_start_matches('.').chars().map(safe).collect();
    let name = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
    // The folder gets its name last, so that no reader finds half a page.
    let unfinished = tempfile::tempdir_in(folder)?;
    std::fs::write(unfinished.path().join(format!("{name}.wikitext")), text)?;
    std::fs::rename(unfinished.path(), folder.join(place))
}
