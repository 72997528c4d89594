//! When two entries are the same work, and what an entry must be to be stored.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use url::Url;

use crate::{Kind, Source};
use questline_messages::language;

const MAX_ENTRY_BYTES: usize = 64 * 1024;
const MAX_NAMED: usize = 100;

fn doi(address: &str) -> Option<String> {
    let address = percent_decode_str(address.trim()).decode_utf8_lossy().to_lowercase();
    let bare = address
        .split_once("doi.org/")
        .map_or(address.trim_start_matches("doi:").trim(), |(_, doi)| doi);
    (bare.starts_with("10.") && bare.contains('/')).then(|| bare.to_owned())
}

/// From an address, a DOI or `arXiv:ID`, without its version.
fn arxiv_id(text: &str) -> Option<String> {
    let text = text.trim().to_lowercase();
    let (_, id) = ["arxiv.org/abs/", "arxiv.org/pdf/", "10.48550/arxiv.", "arxiv:"]
        .iter()
        .find_map(|lead| text.split_once(lead))?;
    let id = id.trim_end_matches(".pdf");
    let versioned = id.rsplit_once('v').filter(|(_, version)| version.parse::<u16>().is_ok());
    Some(versioned.map_or(id, |(id, _)| id).to_owned())
}

/// Without its scheme, last slash or tracking parameters.
fn plain_url(address: &str) -> Option<String> {
    let url = Url::parse(address.trim()).ok()?;
    let query: Vec<_> = url
        .query()
        .unwrap_or_default()
        .split('&')
        .filter(|pair| !pair.starts_with("utm_"))
        .collect();
    let path = url.path().trim_end_matches('/');
    let fragment = url.fragment().unwrap_or_default();
    Some(format!(
        "{}{path}?{}#{fragment}",
        url.authority().trim_start_matches("www."),
        query.join("&")
    ))
}

impl Source {
    /// Two entries of a pack are the same work when they share any of these.
    fn marks(&self) -> Vec<String> {
        let address = &self.doi_or_url;
        let external = self.external_id.as_deref();
        let marks = match self.kind {
            // Patch notes reuse their titles.
            Kind::News => vec![
                external.map(|id| format!("id {id}")),
                plain_url(address).map(|url| format!("url {url}")),
            ],
            Kind::Paper => vec![
                doi(address).map(|doi| format!("doi {doi}")),
                arxiv_id(address).map(|id| format!("arxiv {id}")),
                external.and_then(arxiv_id).map(|id| format!("arxiv {id}")),
                Some(format!("title {} {}", language::words(&self.title).concat(), self.year)),
            ],
        };
        marks.into_iter().flatten().map(|mark| format!("{} {mark}", self.pack)).collect()
    }

    /// It has all that an entry needs, and is not too large.
    pub fn is_complete(&self) -> bool {
        self.check(&[]).is_ok()
    }

    fn check(&self, packs: &[String]) -> Result<(), String> {
        if language::words(&self.title).is_empty() || self.doi_or_url.trim().is_empty() {
            return Err("an entry needs a title and a doi_or_url".to_owned());
        }
        if !packs.is_empty() && !packs.contains(&self.pack) {
            return Err(format!("its pack must be one of: {}", packs.join(", ")));
        }
        if i32::from(self.year) > chrono::Datelike::year(&chrono::Utc::now()) + 1 {
            return Err(format!("the year {} is in the future", self.year));
        }
        if self.marks().is_empty() {
            return Err("news needs a URL or an external_id".to_owned());
        }
        if questline_core::message::encode(self).len() > MAX_ENTRY_BYTES {
            return Err(format!("an entry may have {MAX_ENTRY_BYTES} bytes at most"));
        }
        Ok(())
    }
}

/// What tells stored entries apart, each with the number of the first entry that has it.
#[derive(Debug, Default)]
pub(crate) struct Identities {
    count: usize,
    marks: HashMap<String, usize>,
    ids: HashMap<String, usize>,
    addresses: HashMap<String, usize>,
}

impl Identities {
    /// Those of these entries, which start as the entries of any earlier call did.
    pub(crate) fn of(&mut self, entries: &[Arc<Source>]) -> Known<'_> {
        for (number, source) in entries.iter().enumerate().skip(self.count) {
            for mark in source.marks() {
                self.marks.entry(mark).or_insert(number);
            }
            self.ids.entry(source.id.clone()).or_insert(number);
            self.addresses.entry(source.doi_or_url.clone()).or_insert(number);
            self.count += 1;
        }
        Known { all: self, count: entries.len() }
    }
}

/// The identities of one version's entries.
#[derive(Clone, Copy)]
pub(crate) struct Known<'a> {
    all: &'a Identities,
    count: usize,
}

impl Known<'_> {
    fn has(self, numbers: &HashMap<String, usize>, key: &str) -> bool {
        numbers.get(key).is_some_and(|number| *number < self.count)
    }
}

/// The entries that are not yet known, each with an id. One bad entry refuses them all.
pub(crate) fn new_among(
    offered: &[Source],
    known: Known,
    packs: &[String],
) -> Result<Vec<Source>, String> {
    let mut marks = HashSet::new();
    let mut ids = HashSet::new();
    let mut new = Vec::new();
    for (number, entry) in (1..).zip(offered) {
        let refuse = |problem| format!("entry {number} ({:.60}): {problem}", entry.title);
        entry.check(packs).map_err(refuse)?;
        let own = entry.marks();
        if own.iter().any(|mark| marks.contains(mark) || known.has(&known.all.marks, mark)) {
            continue;
        }
        let mut entry = entry.clone();
        if entry.id.is_empty() {
            entry.id = format!("kb-{}", &blake3::hash(own[0].as_bytes()).to_hex()[..12]);
        }
        if known.has(&known.all.ids, &entry.id) || !ids.insert(entry.id.clone()) {
            return Err(refuse(format!("another work already has the id {}", entry.id)));
        }
        marks.extend(own);
        new.push(entry);
    }
    Ok(new)
}

/// The titles of the first offered entries whose address is neither known nor among the new ones.
pub(crate) fn under_other_addresses(
    offered: &[Source],
    known: Known,
    new: &[Source],
) -> Vec<String> {
    let added: HashSet<_> = new.iter().map(|source| source.doi_or_url.as_str()).collect();
    let is_stored =
        |address: &str| added.contains(address) || known.has(&known.all.addresses, address);
    let others = offered.iter().filter(|source| !is_stored(&source.doi_or_url));
    others.take(MAX_NAMED).map(|source| source.title.clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(
        kind: Kind,
        title: &str,
        year: u16,
        address: &str,
        external_id: Option<&str>,
    ) -> Source {
        Source {
            kind,
            year,
            external_id: external_id.map(Into::into),
            ..Source::new("p", title, address)
        }
    }

    fn is_new_beside(offered: Source, known: &[Source]) -> bool {
        let known: Vec<_> = known.iter().cloned().map(Arc::new).collect();
        new_among(&[offered], Identities::default().of(&known), &[]).unwrap().len() == 1
    }

    #[test]
    fn papers_match_by_doi_arxiv_id_or_title_and_year() {
        let known = [entry(
            Kind::Paper,
            "Fair Queues",
            2020,
            "https://doi.org/10.1/A%3Cb",
            Some("arXiv:2001.00001"),
        )];
        let is_new = |title, year, address| {
            is_new_beside(entry(Kind::Paper, title, year, address, None), &known)
        };
        assert!(!is_new("Other", 1999, "doi:10.1/a<B"));
        assert!(!is_new("Other", 1999, "http://arxiv.org/pdf/2001.00001v3.pdf"));
        assert!(!is_new("Other", 1999, "10.48550/arXiv.2001.00001"));
        assert!(!is_new("FAIR queues!", 2020, "https://example.org"));
        assert!(is_new("Fair Queues", 2021, "https://example.org"));
    }

    #[test]
    fn news_matches_by_id_or_url_and_never_by_title() {
        let known =
            [entry(Kind::News, "Patch notes", 2026, "https://example.org/news?id=1", Some("a"))];
        let is_new = |address, id| {
            is_new_beside(entry(Kind::News, "Patch notes", 2026, address, id), &known)
        };
        assert!(!is_new("http://www.example.org/news/?id=1&utm_source=rss", None));
        assert!(!is_new("https://example.org/moved", Some("a")));
        assert!(is_new("https://example.org/news?id=2", Some("b")));
    }
}
