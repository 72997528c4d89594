//! Who and what the canon evidence names, and which names share a sentence.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use crate::retrieval::Collection;
use crate::text::lexicon::lists;
use crate::text::sentences::sentences;
use crate::tier::Tier;

const MOST_NODES: usize = 10;
const MOST_EDGES: usize = 15;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct EntityGraph {
    /// Most named first.
    pub nodes: Vec<Entity>,
    pub edges: Vec<Link>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Entity {
    pub name: String,
    /// Positions in the evidence trail.
    pub evidence: BTreeSet<usize>,
}

/// Two names in one sentence, or a speaker and a name. It does not say how they are related.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Link {
    /// Positions in `nodes`.
    pub from: usize,
    pub to: usize,
    /// Positions in the evidence trail.
    pub evidence: BTreeSet<usize>,
}

/// "Ilse" is "Ilse Marrow" when no other of these names holds it.
fn full_name<'n>(name: &'n str, names: &BTreeSet<&'n str>) -> &'n str {
    let mut longer =
        names.iter().filter(|full| **full != name && full.split(' ').any(|part| part == name));
    match (longer.next(), longer.next()) {
        (Some(only), None) => only,
        _ => name,
    }
}

/// The names that could answer "who", each once: no places, and people before "the" things and groups.
pub(super) fn agents(names: &[&str], trail: &[Evidence]) -> Vec<String> {
    let all: BTreeSet<_> = names.iter().copied().collect();
    let follows = |word: &str, name: &str| {
        trail.iter().any(|item| item.passage.contains(&format!("{word} {name}")))
    };
    let is_place =
        |name: &str| lists::LOCATIVE.all().iter().any(|word| follows(&format!(" {word}"), name));
    let agents = names.iter().filter(|name| full_name(name, &all) == **name && !is_place(name));
    let (things, people): (Vec<&str>, Vec<&str>) =
        agents.partition(|name| follows("the", name) || follows("The", name));
    people
        .into_iter()
        .map(str::to_owned)
        .chain(things.into_iter().map(|name| format!("the {name}")))
        .collect()
}

pub(super) fn graph(collection: &Collection, trail: &[Evidence]) -> EntityGraph {
    let mut groups = Vec::new();
    for (position, item) in trail
        .iter()
        .enumerate()
        .filter(|(_, item)| item.tier == Tier::Canon && item.states_something())
    {
        for sentence in sentences(&item.passage) {
            let mut names = collection.names_in(&item.passage[sentence]);
            names.extend(item.speaker.as_deref());
            groups.push((position, names));
        }
    }
    let mut named = BTreeMap::<&str, BTreeSet<usize>>::new();
    for (position, names) in &mut groups {
        for name in names {
            *name = collection.aliases().main_name(name);
            named.entry(name).or_default().insert(*position);
        }
    }
    let mut nodes: Vec<_> = named
        .into_iter()
        .map(|(name, evidence)| Entity { name: name.to_owned(), evidence })
        .collect();
    nodes.sort_by_key(|node| (Reverse(node.evidence.len()), node.evidence.first().copied()));
    nodes.truncate(MOST_NODES);

    let mut links = BTreeMap::<(usize, usize), BTreeSet<usize>>::new();
    for (position, names) in &groups {
        let present: Vec<_> =
            (0..nodes.len()).filter(|&at| names.contains(&&*nodes[at].name)).collect();
        for (skipped, &from) in present.iter().enumerate() {
            for &to in &present[skipped + 1..] {
                links.entry((from, to)).or_default().insert(*position);
            }
        }
    }
    let mut edges: Vec<_> =
        links.into_iter().map(|((from, to), evidence)| Link { from, to, evidence }).collect();
    edges.sort_by_key(|edge| Reverse(edge.evidence.len()));
    edges.truncate(MOST_EDGES);
    EntityGraph { nodes, edges }
}
