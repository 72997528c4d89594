//! One version of the knowledge base, parsed and indexed.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock, RwLockReadGuard};

use questline_core::request::Language;

use crate::entry::{Note, Source, StoredNote};
use crate::identity::{Identities, Known};
use crate::index::Index;
use crate::search::{self, Found, Hit};

const MAX_COVERING: usize = 60;

/// A knowledge file that cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {problem}")]
pub struct KnowledgeError {
    place: String,
    problem: String,
}

fn error(place: &str, problem: impl ToString) -> KnowledgeError {
    KnowledgeError { place: place.to_owned(), problem: problem.to_string() }
}

/// Parsed and indexed once. It never changes: new content makes a new version.
#[derive(Debug)]
pub struct Knowledge {
    version: String,
    entries: Vec<Arc<Source>>,
    /// How many of the entries are built in.
    built_in: usize,
    /// A copy of the entries, made only for a caller that needs a slice.
    listed: OnceLock<Vec<Source>>,
    notes: Arc<[StoredNote]>,
    shared: Arc<Shared>,
}

/// What a version shares with those before and after it. Each reads only as far as its own entries go.
#[derive(Debug)]
struct Shared {
    index: RwLock<Index>,
    /// Filled when entries are offered, which a worker seldom needs.
    identities: Mutex<Identities>,
}

impl Shared {
    fn new(index: Index) -> Arc<Self> {
        Arc::new(Self { index: RwLock::new(index), identities: Mutex::default() })
    }
}

impl Knowledge {
    /// Takes `(name, text)` pairs: `*.jsonl` holds one source a line, and `*.notes.json` a list of notes.
    pub fn parse(files: &[(&str, &str)]) -> Result<Self, KnowledgeError> {
        let mut files = files.to_vec();
        files.sort_unstable();
        let mut sources = Vec::new();
        let mut ids = HashSet::new();
        let mut notes = Vec::new();
        let mut hasher = blake3::Hasher::new();
        for (name, text) in files {
            let text = text.trim_start_matches('\u{feff}');
            hasher.update(blake3::hash(text.as_bytes()).as_bytes());
            if name.ends_with(".notes.json") {
                let more: Vec<StoredNote> =
                    serde_json::from_str(text).map_err(|problem| error(name, problem))?;
                notes.extend(more);
            } else if name.ends_with(".jsonl") {
                for source in serde_json::Deserializer::from_str(text).into_iter::<Source>() {
                    let source = source.map_err(|problem| error(name, problem))?;
                    if !ids.insert(source.id.clone()) {
                        return Err(error(name, format!("the id {} is used twice", source.id)));
                    }
                    sources.push(source);
                }
            } else {
                return Err(error(name, "a knowledge file's name ends in .jsonl or .notes.json"));
            }
        }
        for note in &notes {
            if note.sources.is_empty() || !note.sources.iter().all(|id| ids.contains(id)) {
                let place = format!("note {}", note.id);
                return Err(error(&place, "it must name one or more sources, all of them known"));
            }
        }
        let version = hasher.finalize().to_hex()[..16].to_owned();
        let mut index = Index::default();
        sources.iter().for_each(|source| index.push(source, &notes));
        Ok(Self {
            version,
            built_in: sources.len(),
            entries: sources.into_iter().map(Arc::new).collect(),
            listed: OnceLock::new(),
            notes: notes.into(),
            shared: Shared::new(index),
        })
    }

    fn index(&self) -> RwLockReadGuard<'_, Index> {
        self.shared.index.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// The earlier version that has the first `count` entries.
    pub(crate) fn first(&self, count: usize, version: String) -> Self {
        Self {
            version,
            entries: self.entries[..count].to_vec(),
            built_in: self.built_in,
            listed: OnceLock::new(),
            notes: self.notes.clone(),
            shared: self.shared.clone(),
        }
    }

    /// The version after these additions, and the number of entries after each. Only they are indexed.
    ///
    /// An addition gives way to a built-in entry of the same id, which a later release may bring.
    pub(crate) fn with(&self, additions: Vec<Vec<Source>>, version: String) -> (Self, Vec<usize>) {
        let count = self.entries.len();
        let mut next = self.first(count, version);
        let mut added = Index::starting_at(count);
        let mut counts = Vec::new();
        for addition in additions {
            for source in addition {
                let is_repeated = added.number_of(&source.id, added.end()).is_some();
                if !is_repeated && self.source(&source.id).is_none() {
                    added.push(&source, &[]);
                    next.entries.push(Arc::new(source));
                }
            }
            counts.push(added.end());
        }
        let mut index = self.shared.index.write().unwrap_or_else(PoisonError::into_inner);
        if index.end() == count {
            index.append(added);
        } else {
            // Other entries follow these in the shared index, as after a store is restored.
            let mut own = index.first(count);
            own.append(added);
            next.shared = Shared::new(own);
        }
        (next, counts)
    }

    /// Calls `judge` with what tells this version's entries apart.
    pub(crate) fn with_identities<T>(&self, judge: impl FnOnce(Known) -> T) -> T {
        let mut identities = self.shared.identities.lock().unwrap_or_else(PoisonError::into_inner);
        judge(identities.of(&self.entries))
    }

    /// A hash of the content.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The built-in sources, then the additions in order.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = &Source> + Clone {
        self.entries.iter().map(|source| &**source)
    }

    /// [`Self::entries`] as a slice. The first call on a version copies them all.
    pub fn sources(&self) -> &[Source] {
        self.listed.get_or_init(|| self.entries().cloned().collect())
    }

    /// Those of [`Self::sources`] that are not built in.
    pub fn added_sources(&self) -> &[Source] {
        &self.sources()[self.built_in..]
    }

    /// The source with this id.
    pub fn source(&self, id: &str) -> Option<&Source> {
        self.index().number_of(id, self.entries.len()).map(|number| &*self.entries[number])
    }

    /// A pack's notes on any of these topics, in the order of the topics.
    pub fn notes(&self, pack: &str, topics: &[&str], language: Language) -> Vec<Note> {
        let place = |note: &StoredNote| {
            topics.iter().position(|topic| note.topics.iter().any(|own| own == topic))
        };
        let of_pack = self.notes.iter().filter(|note| note.pack == pack);
        let mut notes: Vec<_> = of_pack.filter_map(|note| Some((place(note)?, note))).collect();
        notes.sort_by_key(|(place, _)| *place);
        notes.into_iter().map(|(_, note)| note.in_language(language)).collect()
    }

    /// The sources that these notes rest on, each once.
    pub fn sources_of(&self, notes: &[Note]) -> Vec<Source> {
        let mut sources: Vec<Source> = Vec::new();
        for id in notes.iter().flat_map(|note| &note.sources) {
            if sources.iter().all(|source| source.id != *id) {
                sources.extend(self.source(id).cloned());
            }
        }
        sources
    }

    /// Sources not yet `used`: the best addition on each topic, which would seldom outrank the built-in classics, and then the hits.
    pub fn further_reading(
        &self,
        pack: &str,
        topics: &[&str],
        hits: &[Hit],
        used: &[Source],
    ) -> Vec<Source> {
        let has_additions = self.entries.last().is_some_and(|source| source.found.is_some());
        let added_on = |topic: &&str| {
            self.covering(topic, pack).into_iter().find(|source| source.found.is_some())
        };
        let mut further: Vec<Source> = Vec::new();
        for source in topics
            .iter()
            .filter(|_| has_additions)
            .filter_map(added_on)
            .chain(hits.iter().map(|hit| hit.source.clone()))
        {
            if used.iter().chain(&further).all(|cited| cited.id != source.id) {
                further.push(source);
            }
        }
        further
    }

    /// A pack's sources that hold every word of a topic, best first.
    fn covering(&self, topic: &str, pack: &str) -> Vec<Source> {
        let hits = self
            .search(&[topic], Some(pack), MAX_COVERING)
            .citations
            .into_iter()
            .map(|hit| hit.source);
        let index = self.index();
        let count = self.entries.len();
        let covering: Vec<_> = index.covering(topic, count).collect();
        let covers = |number| covering.binary_search(&number).is_ok();
        hits.filter(|source| index.number_of(&source.id, count).is_some_and(covers)).collect()
    }

    /// Whether a search for the topic would find no gap.
    pub(crate) fn covers(&self, topic: &str, pack: &str) -> bool {
        search::is_covered(&self.index(), &self.entries, topic, Some(pack))
    }

    /// Keywords are words or phrases in English or Vietnamese.
    pub fn search(&self, keywords: &[&str], pack: Option<&str>, limit: usize) -> Found {
        search::search(&self.index(), &self.entries, keywords, pack, limit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Coverage;

    fn shipped() -> Knowledge {
        let read = |name| {
            let path = format!("{}/../../knowledge/{name}", env!("CARGO_MANIFEST_DIR"));
            (name, std::fs::read_to_string(path).unwrap())
        };
        let files = ["citations.jsonl", "matchmaking.notes.json"].map(read);
        Knowledge::parse(&files.each_ref().map(|(name, text)| (*name, text.as_str()))).unwrap()
    }

    fn line(id: &str, tier: u8, year: u16) -> String {
        format!(
            r#"{{"id":"{id}","tier":{tier},"pack":"p","authors":[],"year":{year},"title":"Queues","doi_or_url":"","topics":[]}}"#
        )
    }

    #[test]
    fn finds_a_topic_in_either_language() {
        let knowledge = shipped();
        for keyword in ["Latency", "độ trễ", "do tre"] {
            let found = knowledge.search(&[keyword], Some("matchmaking"), 2);
            assert_eq!(found.citations.len(), 2);
            assert!(
                found.citations.iter().all(|hit| hit.source.topics[0] == "latency"),
                "{keyword}"
            );
        }
    }

    #[test]
    fn gaps_lower_the_coverage() {
        let search = |keywords: &[&str]| shipped().search(keywords, Some("matchmaking"), 5);
        assert_eq!(search(&["ratings", "queue"]).coverage, Coverage::Strong);
        let partly = search(&["rating", "queue", "win trading"]);
        assert_eq!(
            (partly.coverage, partly.gaps),
            (Coverage::Moderate, vec!["win trading".into()])
        );
        let other_pack = search(&["cryptanalysis"]);
        assert_eq!((other_pack.coverage, other_pack.citations.len()), (Coverage::Weak, 0));
    }

    #[test]
    fn equal_matches_rank_by_tier_and_then_age() {
        let text = [line("forum", 4, 2024), line("old", 1, 1990), line("new", 1, 2020)].join("\n");
        let found = Knowledge::parse(&[("a.jsonl", &text)]).unwrap().search(&["queue"], None, 5);
        let ids: Vec<_> = found.citations.iter().map(|hit| hit.source.id.as_str()).collect();
        assert_eq!(ids, ["new", "old", "forum"]);
    }

    #[test]
    fn the_version_follows_the_content_and_not_the_order() {
        let a = line("a", 1, 2000);
        let b = line("b", 1, 2000);
        let version = |files: &[(&str, &str)]| Knowledge::parse(files).unwrap().version;
        let both = version(&[("a.jsonl", &a), ("b.jsonl", &b)]);
        assert_eq!(both, version(&[("b.jsonl", &b), ("a.jsonl", &a)]));
        assert_ne!(both, version(&[("a.jsonl", &a)]));
    }

    #[test]
    fn versions_that_share_an_index_each_search_as_if_built_alone() {
        let alone = |ids: &str| {
            let lines: String = ids.chars().map(|id| line(&id.to_string(), 1, 2000)).collect();
            Knowledge::parse(&[("a.jsonl", &lines)]).unwrap()
        };
        let addition = |ids| alone(ids).sources().to_vec();
        let built_in = alone("a");
        let (newest, counts) = built_in.with(vec![addition("ab"), addition("cd")], String::new());
        assert_eq!(counts, [2, 4]);
        assert!(Arc::ptr_eq(&newest.shared, &built_in.shared));
        let earlier = newest.first(2, String::new());
        let (restored, _) = earlier.with(vec![addition("de")], String::new());
        for (version, ids) in
            [(built_in, "a"), (earlier, "ab"), (newest, "abcd"), (restored, "abde")]
        {
            assert_eq!(version.search(&["queue"], None, 9), alone(ids).search(&["queue"], None, 9));
            assert_eq!(version.added_sources(), &alone(ids).sources()[1..]);
            assert_eq!(version.source("c").is_some(), ids.contains('c'));
        }
    }

    #[test]
    fn bad_files_are_refused_with_the_place() {
        let refusal = |name, text: &str| Knowledge::parse(&[(name, text)]).unwrap_err().to_string();
        let bad_tier = refusal("a.jsonl", &[line("a", 1, 2000), line("b", 5, 2000)].join("\n"));
        assert!(bad_tier.starts_with("a.jsonl: a tier is from 1 to 4 at line 2"), "{bad_tier}");
        assert!(refusal("a.jsonl", &line("a", 1, 2000).repeat(2)).contains("used twice"));
        let words = r#"{"title":"","text":"","advice":""}"#;
        let note = format!(
            r#"[{{"id":"n","pack":"p","topics":[],"sources":["x"],"en":{words},"vi":{words}}}]"#
        );
        assert!(refusal("a.notes.json", &note).starts_with("note n:"));
    }
}
