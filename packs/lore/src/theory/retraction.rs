//! Looks for the place where a story takes back what it, or a character, said.

use questline_core::outcome::Failure;

use super::claim::{Claim, is_negated, mentions};
use super::cues::{MISTAKE, REFUTATION, lists};
use super::evidence::{Evidence, Round};
use super::excerpts::{EXCERPT_BYTES, RELEVANT, windows};
use super::framing::{self, has, has_phrase};
use super::judgement::{Judgement, Method, Stance};
use super::rounds::opposites;
use super::speech::is_one_speaker;
use super::trail::{Sources, Trail};
use crate::retrieval::{Collection, Place, Query};
use crate::text::sentences::sentences;
use crate::text::spaced;
use crate::text::terms::{Term, terms};
use crate::tier::Tier;

/// How many sentences after a character's words may be a reply to them.
const REPLY_SENTENCES: usize = 2;
/// How many passages on the statement's subject are searched, and how many of them a model reads.
const SEARCHED: usize = 200;
const READ: usize = 4;
/// The chance from which a model's contradiction casts doubt on a character's word.
const DOUBT: f32 = 0.9;

/// A judgement against a statement that canon is only for, if the text takes it back.
pub(super) fn find(
    statement: &str,
    judgements: &[Judgement],
    trail: &mut Trail,
    sources: &Sources,
) -> Result<Option<Judgement>, Failure> {
    let official: Vec<_> =
        judgements.iter().filter(|own| trail.items[own.evidence].tier == Tier::Canon).collect();
    if official.is_empty() || official.iter().any(|own| own.stance == Stance::Against) {
        return Ok(None);
    }
    let collection = sources.collection;
    let claim = Claim::new(statement, &trail.items);
    let said: Vec<_> = official.iter().map(|own| own.quote.as_str()).collect();
    let place_of = |own: &&Judgement| trail.places[own.evidence];
    let speakers: Vec<_> =
        official.iter().filter_map(|own| trail.items[own.evidence].speaker.as_deref()).collect();
    let Elsewhere { plain, doubtful } = elsewhere(&claim, &said, &speakers, collection);
    let reply = official.iter().find_map(|own| in_reply(place_of(own), &own.quote, collection));
    let found = if official.iter().all(|own| own.is_spoken) {
        match reply.or(plain.first().copied()) {
            None => contradicting(&claim, doubtful, sources)?,
            found => found,
        }
    } else {
        // A string table does not say who speaks. What looks like narration is taken back only later, and plainly.
        let last = official.iter().map(place_of).max();
        let reply = reply.filter(|(_, sentence)| points_back(sentence));
        reply.or(plain.into_iter().find(|(place, _)| Some(*place) > last))
    };
    let Some((place, quote)) = found else { return Ok(None) };
    let item = Evidence::new(collection, place, quote, Round::Counter);
    if !framing::stands(&item, quote) {
        return Ok(None);
    }
    Ok(Some(Judgement::new(trail.add(place, item), Stance::Against, quote, Method::Retraction)))
}

fn takes_back(sentence: &str) -> bool {
    has(sentence, &REFUTATION) || has(sentence, &MISTAKE) || has_phrase(sentence, lists::CONFESSION)
}

/// As "That was a lie" does, and "He lied to his wife" does not.
fn points_back(sentence: &str) -> bool {
    let sentence = spaced(sentence);
    lists::POINTING_BACK.all().iter().any(|opening| sentence.starts_with(&spaced(opening)))
}

fn sentences_of(text: &str) -> impl Iterator<Item = &str> {
    sentences(text).into_iter().map(|range| &text[range])
}

/// "That is a lie", just after the words or at the start of the next passage.
fn in_reply<'c>(place: Place, quote: &str, collection: &'c Collection) -> Option<(Place, &'c str)> {
    let own = collection.passage(place);
    let (_, after) = own.text.split_once(quote)?;
    let mut following: Vec<_> = sentences_of(after).map(|sentence| (place, sentence)).collect();
    if place + 1 < collection.len() {
        let next = collection.passage(place + 1);
        if next.source == own.source && next.title == own.title {
            following.extend(sentences_of(&next.text).map(|sentence| (place + 1, sentence)));
        }
    }
    following.into_iter().take(REPLY_SENTENCES).find(|(_, sentence)| takes_back(sentence))
}

/// Sentences that name a claim's subject and may take it back, the closest first.
struct Elsewhere<'c> {
    /// They say the opposite, or speak of a lie about it.
    plain: Vec<(Place, &'c str)>,
    /// They only have a word with which a story takes something back.
    doubtful: Vec<(Place, &'c str)>,
}

/// `speakers` are those who `said` it.
fn elsewhere<'c>(
    claim: &Claim,
    said: &[&str],
    speakers: &[&str],
    collection: &'c Collection,
) -> Elsewhere<'c> {
    let opposite_terms: Vec<_> = opposites(claim.text).flat_map(terms).collect();
    let claimed_terms = terms(&claim.content.join(" "));
    let mut query = Query::new(claim.text, collection);
    for cues in [lists::REFUTATION, lists::MISTAKE, lists::REVERSALS] {
        query.add(&cues.all().join(" "), 0.3, collection);
    }
    opposites(claim.text).for_each(|opposite| query.add(opposite, 1.0, collection));

    let mut found = Elsewhere { plain: Vec::new(), doubtful: Vec::new() };
    for (place, _) in collection.closest(&query, SEARCHED) {
        let passage = collection.passage(place);
        let text = passage.text.as_str();
        let is_same_speaker =
            speakers.iter().any(|own| is_one_speaker(Some(own), passage.speaker.as_deref()));
        if collection.tier(place) != Tier::Canon
            || !claim.names.first().is_none_or(|name| mentions(text, name))
        {
            continue;
        }
        for range in windows(text, EXCERPT_BYTES) {
            let quote = &text[range];
            if said.iter().any(|words| quote.contains(words) || words.contains(quote)) {
                continue;
            }
            let own = terms(quote);
            let shared = claimed_terms.iter().filter(|term| own.contains(term)).count();
            let is_named =
                !claim.names.is_empty() && claim.names.iter().all(|name| mentions(quote, name));
            let is_called_a_lie = takes_back(quote)
                && shared * 2 > claimed_terms.len()
                && (is_named || claim.names.is_empty());
            // "I lied about Tobin" need not repeat what was said of him.
            let is_confessed = is_same_speaker && takes_back(quote);
            let is_reversed = is_named && says_opposite(claim, quote, &opposite_terms);
            if is_called_a_lie || is_reversed || (is_named && is_confessed) {
                found.plain.push((place, quote));
            } else if takes_back(quote) || has_phrase(quote, lists::REVERSALS) {
                found.doubtful.push((place, quote));
            }
        }
    }
    found
}

/// As "Ilse is alive" does of "Ilse is dead": the opposite word comes just after the claim's subject.
fn says_opposite(claim: &Claim, quote: &str, opposite_terms: &[Term]) -> bool {
    let subject = terms(claim.names[0]);
    sentences_of(quote).filter(|sentence| is_negated(sentence) == is_negated(claim.text)).any(
        |sentence| {
            let own = terms(sentence);
            let is_opposite =
                |at: usize| own.get(at).is_some_and(|term| opposite_terms.contains(term));
            (0..own.len()).any(|at| {
                subject.contains(&own[at]) && (is_opposite(at + 1) || is_opposite(at + 2))
            })
        },
    )
}

/// Doubt takes less than a denial does, so the model's word is enough here.
fn contradicting<'c>(
    claim: &Claim,
    doubtful: Vec<(Place, &'c str)>,
    sources: &Sources,
) -> Result<Option<(Place, &'c str)>, Failure> {
    let Some(reader) = sources.reader() else { return Ok(None) };
    let doubtful = &doubtful[..doubtful.len().min(3 * READ)];
    let quotes: Vec<_> = doubtful.iter().map(|(_, quote)| (*quote).to_owned()).collect();
    let mut ranked: Vec<_> = doubtful.iter().zip(reader.relevance(claim.text, &quotes)?).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    for (&(place, quote), relevance) in ranked.into_iter().take(READ) {
        if relevance >= RELEVANT && reader.entailment(claim.text, quote)?.contradicts >= DOUBT {
            return Ok(Some((place, quote)));
        }
    }
    Ok(None)
}
