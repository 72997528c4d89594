//! Ranks sources by relevance, tier and age.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::entry::{Source, StoredNote, Tier};
use questline_messages::language;

const STOP_WORDS: [&str; 16] = [
    "a", "an", "and", "are", "for", "how", "in", "is", "of", "on", "the", "to", "what", "with",
    "cua", "va",
];

/// What a search gave.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Found {
    /// Best first.
    pub citations: Vec<Hit>,
    /// The keywords that no one source covers in full.
    pub gaps: Vec<String>,
    /// How many of the keywords are covered.
    pub coverage: Coverage,
}

/// A source that a search found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hit {
    /// The source.
    #[serde(flatten)]
    pub source: Source,
    /// Comparable only within one search.
    pub relevance: f64,
}

/// How many of a search's keywords some source covers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Coverage {
    /// No gap, and three or more sources, one of them peer-reviewed.
    Strong,
    /// More than half.
    Moderate,
    /// Half or more of the keywords are gaps.
    Weak,
}

/// For each term, its weight in each source that has it.
#[derive(Debug)]
pub(crate) struct Index(BTreeMap<String, BTreeMap<usize, f64>>);

fn terms(text: &str) -> impl Iterator<Item = String> {
    let words = language::words(text).into_iter();
    words.filter(|word| !STOP_WORDS.contains(&word.as_str())).map(|mut word| {
        if word.len() > 3 && word.ends_with('s') {
            word.pop();
        }
        word
    })
}

impl Index {
    pub(crate) fn new(sources: &[Source], notes: &[StoredNote]) -> Self {
        let mut index = BTreeMap::<String, BTreeMap<usize, f64>>::new();
        for (number, source) in sources.iter().enumerate() {
            let mut add = |text: &str, weight: f64| {
                for term in terms(text) {
                    *index.entry(term).or_default().entry(number).or_default() += weight;
                }
            };
            source.topics.iter().for_each(|topic| add(topic, 3.0));
            source.authors.iter().for_each(|author| add(author, 1.0));
            add(&source.title, 2.0);
            add(source.finding.as_deref().unwrap_or_default(), 1.0);
            // Sources are in English. Their notes let a search in another language find them.
            let own_notes = notes.iter().filter(|note| note.sources.contains(&source.id));
            for translation in own_notes.flat_map(|note| note.translations.values()) {
                add(&translation.title, 2.0);
                add(&translation.text, 0.5);
            }
        }
        Self(index)
    }

    pub(crate) fn covers(&self, source: usize, topic: &str) -> bool {
        terms(topic)
            .all(|term| self.0.get(&term).is_some_and(|postings| postings.contains_key(&source)))
    }

    pub(crate) fn search(
        &self,
        sources: &[Source],
        keywords: &[&str],
        pack: Option<&str>,
        limit: usize,
    ) -> Found {
        let mut scores = vec![0.0; sources.len()];
        let mut gaps = Vec::new();
        for &keyword in keywords {
            let terms: Vec<_> = terms(keyword).collect();
            let mut matched = vec![0; sources.len()];
            for postings in terms.iter().filter_map(|term| self.0.get(term)) {
                let rarity = (1.0 + sources.len() as f64 / postings.len() as f64).ln();
                for (&number, weight) in postings {
                    if pack.is_none_or(|pack| sources[number].pack == pack) {
                        scores[number] += rarity * weight / (weight + 2.0);
                        matched[number] += 1;
                    }
                }
            }
            if terms.is_empty() || !matched.contains(&terms.len()) {
                gaps.push(keyword.to_owned());
            }
        }
        // Age counts from the newest source, not from today, so that a version always ranks alike.
        let newest = sources.iter().map(|source| source.year).max().unwrap_or_default();
        let relevant = sources.iter().zip(scores).filter(|(_, score)| *score > 0.0);
        let mut ranked: Vec<_> =
            relevant.map(|(source, score)| (source, score * standing(source, newest))).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let has_academic = ranked.iter().any(|(source, _)| source.tier == Tier::PeerReviewed);
        let coverage = if gaps.len() * 2 >= keywords.len() {
            Coverage::Weak
        } else if gaps.is_empty() && ranked.len() >= 3 && has_academic {
            Coverage::Strong
        } else {
            Coverage::Moderate
        };
        let hit = |(source, score): (&Source, f64)| Hit {
            source: source.clone(),
            relevance: (score * 1000.0).round() / 1000.0,
        };
        Found { citations: ranked.into_iter().take(limit).map(hit).collect(), gaps, coverage }
    }
}

/// Each tier below the first costs a tenth. Age costs up to a fifth, reached at forty years, or for news at four.
fn standing(source: &Source, newest_year: u16) -> f64 {
    let years = newest_year - source.year;
    let age = f64::from(
        if source.kind == super::Kind::News { years.saturating_mul(10) } else { years }.min(40),
    );
    (1.1 - 0.1 * f64::from(u8::from(source.tier))) * (1.0 - age / 200.0)
}
