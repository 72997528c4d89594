//! The page of a character, place or item: what canon says of it, with whom it is named, and when.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use questline_core::outcome::{Cause, Failure};
use serde::Serialize;

use super::timeline;
use crate::corpus::{Flow, Passage};
use crate::retrieval::{Collection, Hit, Phrase, Place};
use crate::text::aliases::split_title;
use crate::text::names::words;
use crate::text::sentences::sentences;
use crate::text::{is_struck_out, lower, spaced};
use crate::tier::Tier;

const MOST_STATEMENTS: usize = 12;
const MOST_RELATIONS: usize = 12;
const QUOTES_A_RELATION: usize = 2;
const MOST_EVENTS: usize = 20;

/// What canon says of one thing. Every entry is a quote, and none is a conclusion.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EntityPage {
    /// Its fullest name.
    pub name: String,
    /// Its other names.
    pub aliases: Vec<String>,
    /// Longer names that hold one of its names, and were not taken for the same thing.
    pub see_also: Vec<String>,
    /// How many canon passages name it, stand under its name, or are its own words.
    pub canon_passages: usize,
    /// How many passages of other tiers do. They are not quoted.
    pub other_passages: usize,
    /// Sentences about it, those that describe it first.
    pub statements: Vec<Hit>,
    /// The names that share a sentence with it.
    pub relations: Vec<Relation>,
    /// Its dated sentences, in order within each scale.
    pub timeline: Vec<DatedQuote>,
}

/// Another name, and the sentences that say how it is related.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Relation {
    /// The other's fullest name.
    pub name: String,
    /// How many sentences name both.
    pub sentences: usize,
    /// The first of them, those with a word of kinship or allegiance before the rest.
    pub quotes: Vec<Hit>,
}

/// A sentence with a date.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DatedQuote {
    /// As the text words it.
    pub when: String,
    /// `year`, `day`, `ago`, or an era's letters. Dates on different scales are never compared.
    pub scale: String,
    /// The sentence.
    pub evidence: Hit,
}

/// A sentence about the thing.
#[derive(Clone, Copy)]
struct Mention<'c> {
    place: Place,
    sentence: &'c str,
    /// How likely the sentence is to describe it.
    rank: u8,
}

struct Subject<'c> {
    collection: &'c Collection,
    name: &'c str,
    phrases: Vec<Phrase>,
    see_also: BTreeSet<&'c str>,
}

pub(crate) fn page(collection: &Collection, asked: &str) -> Result<EntityPage, Failure> {
    let asked = asked.trim();
    let without_article = asked.strip_prefix("the ").or(asked.strip_prefix("The "));
    let name = collection.aliases().main_name(without_article.unwrap_or(asked));
    let mut aliases: Vec<&str> =
        collection.aliases().group(name).filter(|own| *own != name).collect();
    // A name that only ever opens a sentence is not known as one, but "Edric" still means "Prince Edric".
    let (_, bare) = split_title(name);
    if bare != name && !aliases.contains(&bare) && collection.aliases().main_name(bare) == name {
        aliases.push(bare);
    }
    let phrases = aliases.iter().chain([&name]).map(|name| Phrase::new(name)).collect();
    let mut subject = Subject { collection, name, phrases, see_also: BTreeSet::new() };

    let places: BTreeSet<Place> =
        subject.phrases.iter().flat_map(|phrase| phrase.candidates(collection)).collect();
    let mut mentions = Vec::new();
    let mut canon_passages = 0;
    let mut other_passages = 0;
    for place in places {
        let found = subject.mentions_in(place);
        if found.is_empty() && !subject.is_named_by(collection.passage(place).speaker.as_deref()) {
            continue;
        }
        if collection.tier(place) == Tier::Canon {
            canon_passages += 1;
            mentions.extend(found);
        } else {
            other_passages += 1;
        }
    }
    if canon_passages + other_passages == 0 && subject.see_also.is_empty() {
        return Err(Failure::new(
            Cause::BadInput,
            format!("the corpus does not name {asked:?}; try a search"),
        ));
    }
    let mentions = best_first(mentions);
    let see_also = subject.see_also.iter().take(MOST_RELATIONS).map(|name| (*name).to_owned());
    let statements = mentions.iter().take(MOST_STATEMENTS).map(|mention| subject.hit(mention));
    Ok(EntityPage {
        name: name.to_owned(),
        aliases: aliases.into_iter().map(str::to_owned).collect(),
        see_also: see_also.collect(),
        canon_passages,
        other_passages,
        statements: statements.collect(),
        relations: subject.relations(&mentions),
        timeline: subject.timeline(&mentions),
    })
}

/// Each sentence once, since a game repeats a line in every mission that uses it.
fn best_first(mut mentions: Vec<Mention>) -> Vec<Mention> {
    let mut seen = BTreeSet::new();
    mentions.retain(|mention| seen.insert(mention.sentence));
    mentions.sort_by_key(|mention| Reverse(mention.rank));
    mentions
}

impl<'c> Subject<'c> {
    fn hit(&self, mention: &Mention) -> Hit {
        Hit::new(self.collection, mention.place, mention.sentence, mention.rank.into())
    }

    fn is_named_by(&self, label: Option<&str>) -> bool {
        let aliases = self.collection.aliases();
        label.is_some_and(|label| lower(aliases.main_name(label)) == lower(self.name))
    }

    fn mentions_in(&mut self, place: Place) -> Vec<Mention<'c>> {
        let passage: &'c Passage = self.collection.passage(place);
        if passage.looks_like_code || passage.flow == Flow::Choice {
            return Vec::new();
        }
        let is_its_own = self.is_named_by(passage.subject());
        let mut mentions = Vec::new();
        for (index, bytes) in sentences(&passage.text).into_iter().enumerate() {
            let sentence = &passage.text[bytes.clone()];
            let named_at = self.find_in(sentence);
            if (named_at.is_none() && !is_its_own) || is_struck_out(&passage.text, &bytes) {
                continue;
            }
            let is_described =
                named_at.as_ref().is_some_and(|name| describes(&sentence[name.end..]));
            let is_subject =
                named_at.is_some_and(|name| sentence[..name.start].split_whitespace().count() < 2);
            let is_told = passage.speaker.is_none() && !sentence.contains(['?', '"', '“']);
            let signs = [
                (is_its_own && index == 0, 4),
                (is_its_own, 2),
                (is_described, 3),
                (is_subject, 2),
                (is_told, 1),
            ];
            let rank = signs.iter().filter(|(holds, _)| *holds).map(|(_, points)| points).sum();
            mentions.push(Mention { place, sentence, rank });
        }
        mentions
    }

    /// The first of its names in a sentence that is no part of another thing's name.
    fn find_in(&mut self, sentence: &'c str) -> Option<Range<usize>> {
        let mut found: Vec<_> =
            self.phrases.iter().flat_map(|phrase| phrase.find_all(sentence)).collect();
        // "Hope" is a planet and "hope" is not. A name that the corpus never capitalises has no such twin.
        if self.collection.is_name(self.name) {
            found.retain(|bytes| !sentence[bytes.clone()].starts_with(char::is_lowercase));
        }
        if found.is_empty() {
            return None;
        }
        for other in self.collection.names_in(sentence) {
            if lower(self.collection.aliases().main_name(other)) == lower(self.name) {
                continue;
            }
            for (start, _) in sentence.match_indices(other) {
                let count = found.len();
                found.retain(|bytes| bytes.start < start || bytes.end > start + other.len());
                if found.len() < count {
                    self.see_also.insert(other);
                }
            }
        }
        found.into_iter().min_by_key(|bytes| (bytes.start, Reverse(bytes.end)))
    }

    fn relations(&self, mentions: &[Mention<'c>]) -> Vec<Relation> {
        let mut shared: BTreeMap<&str, Vec<Mention>> = BTreeMap::new();
        for mention in mentions {
            let names = self.collection.names_in(mention.sentence).into_iter();
            let others: BTreeSet<_> =
                names.map(|name| self.collection.aliases().main_name(name)).collect();
            for other in
                others.into_iter().filter(|other| !spaced(self.name).contains(&spaced(other)))
            {
                shared.entry(other).or_default().push(*mention);
            }
        }
        let mut relations = Vec::new();
        for (name, mut mentions) in shared {
            mentions.sort_by_cached_key(|mention| !tells_of_a_bond(mention.sentence));
            let quotes = mentions.iter().take(QUOTES_A_RELATION).map(|mention| self.hit(mention));
            relations.push(Relation {
                name: name.to_owned(),
                sentences: mentions.len(),
                quotes: quotes.collect(),
            });
        }
        relations.sort_by_cached_key(|own| {
            Reverse((tells_of_a_bond(&own.quotes[0].quote), own.sentences))
        });
        relations.truncate(MOST_RELATIONS);
        relations
    }

    fn timeline(&self, mentions: &[Mention]) -> Vec<DatedQuote> {
        let dated = mentions
            .iter()
            .filter_map(|mention| Some((timeline::date_in(mention.sentence)?, mention)));
        let mut dated: Vec<_> = dated.take(MOST_EVENTS).collect();
        dated.sort_by(|(a, _), (b, _)| a.scale.cmp(&b.scale).then(a.value.total_cmp(&b.value)));
        let entry = |(date, mention): (timeline::Date, &Mention)| DatedQuote {
            when: date.when,
            scale: date.scale,
            evidence: self.hit(mention),
        };
        dated.into_iter().map(entry).collect()
    }
}

/// Whether the words after a name go on to say what it is.
fn describes(after_name: &str) -> bool {
    let after = spaced(after_name);
    words::DESCRIBING.all().iter().any(|verb| after.starts_with(&spaced(verb)))
}

fn tells_of_a_bond(sentence: &str) -> bool {
    let sentence = spaced(sentence);
    words::BONDS.all().iter().any(|word| sentence.contains(&format!(" {word} ")))
}
