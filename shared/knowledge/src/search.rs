//! Ranks sources by relevance, tier and age.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::entry::{Source, Tier};
use crate::index::{Index, terms};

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

/// Whether one source, of the pack if one is named, has every term of a topic.
pub(crate) fn is_covered(
    index: &Index,
    sources: &[Arc<Source>],
    topic: &str,
    pack: Option<&str>,
) -> bool {
    let mut covering = index.covering(topic, sources.len());
    covering.any(|number| pack.is_none_or(|pack| sources[number].pack == pack))
}

/// `sources` are the first entries of the index.
pub(crate) fn search(
    index: &Index,
    sources: &[Arc<Source>],
    keywords: &[&str],
    pack: Option<&str>,
    limit: usize,
) -> Found {
    let mut scores = vec![0.0; sources.len()];
    for term in keywords.iter().flat_map(|keyword| terms(keyword)) {
        let postings = index.postings(&term, sources.len());
        let rarity = (1.0 + sources.len() as f64 / postings.len() as f64).ln();
        for &(number, weight) in postings {
            if pack.is_none_or(|pack| sources[number].pack == pack) {
                scores[number] += rarity * weight / (weight + 2.0);
            }
        }
    }
    let uncovered = keywords.iter().filter(|keyword| !is_covered(index, sources, keyword, pack));
    let gaps: Vec<_> = uncovered.map(|keyword| keyword.to_string()).collect();
    // Age counts from the newest source, not from today, so that a version always ranks alike.
    let newest = sources.iter().map(|source| source.year).max().unwrap_or_default();
    let relevant = sources.iter().zip(scores).filter(|(_, score)| *score > 0.0);
    let mut ranked: Vec<_> =
        relevant.map(|(source, score)| (&**source, score * standing(source, newest))).collect();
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

/// Each tier below the first costs a tenth. Age costs up to a fifth, reached at forty years, or for news at four.
fn standing(source: &Source, newest_year: u16) -> f64 {
    let years = newest_year - source.year;
    let age = f64::from(
        if source.kind == super::Kind::News { years.saturating_mul(10) } else { years }.min(40),
    );
    (1.1 - 0.1 * f64::from(u8::from(source.tier))) * (1.0 - age / 200.0)
}
