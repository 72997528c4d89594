//! One version of the knowledge base, parsed and indexed.

use std::collections::BTreeMap;

use questline_core::request::Language;

use crate::entry::{Note, Source, StoredNote};
use crate::search::{Found, Hit, Index};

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
    sources: Vec<Source>,
    by_id: BTreeMap<String, usize>,
    notes: Vec<StoredNote>,
    index: Index,
}

impl Knowledge {
    /// Takes `(name, text)` pairs: `*.jsonl` holds one source a line, and `*.notes.json` a list of notes.
    pub fn parse(files: &[(&str, &str)]) -> Result<Self, KnowledgeError> {
        let mut files = files.to_vec();
        files.sort_unstable();
        let mut sources = Vec::new();
        let mut by_id = BTreeMap::new();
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
                    if by_id.insert(source.id.clone(), sources.len()).is_some() {
                        return Err(error(name, format!("the id {} is used twice", source.id)));
                    }
                    sources.push(source);
                }
            } else {
                return Err(error(name, "a knowledge file's name ends in .jsonl or .notes.json"));
            }
        }
        for note in &notes {
            if note.sources.is_empty() || !note.sources.iter().all(|id| by_id.contains_key(id)) {
                let place = format!("note {}", note.id);
                return Err(error(&place, "it must name one or more sources, all of them known"));
            }
        }
        let version = hasher.finalize().to_hex()[..16].to_owned();
        Ok(Self { version, index: Index::new(&sources, &notes), sources, by_id, notes })
    }

    /// An addition gives way to a built-in entry of the same id, which a later release may bring.
    pub(crate) fn with(&self, added: impl Iterator<Item = Source>, version: String) -> Self {
        let mut sources = self.sources.clone();
        let mut by_id = self.by_id.clone();
        for source in added {
            by_id.entry(source.id.clone()).or_insert_with(|| {
                sources.push(source);
                sources.len() - 1
            });
        }
        Self {
            version,
            index: Index::new(&sources, &self.notes),
            sources,
            by_id,
            notes: self.notes.clone(),
        }
    }

    /// A hash of the content.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The built-in ones, then the additions in order.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// The source with this id.
    pub fn source(&self, id: &str) -> Option<&Source> {
        self.by_id.get(id).map(|&index| &self.sources[index])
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
        let has_additions = self.sources.last().is_some_and(|source| source.found.is_some());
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
        hits.filter(|source| self.index.covers(self.by_id[&source.id], topic)).collect()
    }

    /// Keywords are words or phrases in English or Vietnamese.
    pub fn search(&self, keywords: &[&str], pack: Option<&str>, limit: usize) -> Found {
        self.index.search(&self.sources, keywords, pack, limit)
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
