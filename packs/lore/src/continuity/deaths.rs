//! A draft that has someone act in the present, whom canon has killed.

use questline_core::outcome::Failure;

use super::words::{DEATH, PLURAL, PRESENT, lists};
use crate::retrieval::Query;
use crate::text::lexicon::STOP;
use crate::text::sentences::sentences;
use crate::text::{spaced, words};
use crate::theory::claim::{Claim, mentions};
use crate::theory::evidence::{Evidence, Round};
use crate::theory::framing::{self, has};
use crate::theory::judgement::{Judgement, Method, Stance};
use crate::theory::trail::{Sources, Trail};
use crate::tier::Tier;

/// How many passages are searched for a death, and how many of their sentences a model reads.
const SEARCHED: usize = 20;
const READ: usize = 3;
const SURE: f32 = 0.9;

/// The statement that each name with a verb in the present tense after it is dead.
fn denials<'c>(claim: &Claim<'c>) -> Vec<(&'c str, String)> {
    let mut denials = Vec::new();
    for &name in &claim.names {
        let after = claim.text.split_once(&format!("{name} ")).map_or("", |(_, after)| after);
        let verb = words(after).next().unwrap_or_default();
        let is_third_person =
            verb.ends_with('s') && verb.starts_with(char::is_lowercase) && !STOP.has(verb);
        if PLURAL.has(verb) {
            denials.push((name, format!("The {name} are extinct")));
        } else if PRESENT.has(verb) || is_third_person {
            denials.push((name, format!("{name} is dead")));
        }
    }
    denials
}

/// Canon's word of the death, as a judgement against the statement.
pub(super) fn find(
    claim: &Claim,
    trail: &mut Trail,
    sources: &Sources,
) -> Result<Option<Judgement>, Failure> {
    if has(claim.text, &DEATH) {
        return Ok(None);
    }
    let collection = sources.collection;
    for (name, denial) in denials(claim) {
        let mut query = Query::new(name, collection);
        let named = collection.scores(&query);
        query.add(&lists::DEATH.all().join(" "), 0.5, collection);
        let is_wanted = |place: usize| named[place] > 0.0 && collection.tier(place) == Tier::Canon;
        let mut read = 0;
        for (place, _) in collection.search(&query, SEARCHED, is_wanted) {
            let text = &collection.passage(place).text;
            let all = sentences(text).into_iter().map(|range| &text[range]);
            for sentence in all.filter(|sentence| has(sentence, &DEATH) && mentions(sentence, name))
            {
                let item = Evidence::new(collection, place, sentence, Round::Further);
                read += 1;
                let method = match sources.reader() {
                    None if says_died(sentence, name) => Method::Wording,
                    Some(reader)
                        if read <= READ
                            && reader.entailment(&denial, sentence)?.entails >= SURE =>
                    {
                        Method::Entailment
                    }
                    _ => continue,
                };
                if framing::stands(&item, sentence) {
                    return Ok(Some(Judgement::new(
                        trail.add(place, item),
                        Stance::Against,
                        sentence,
                        method,
                    )));
                }
            }
        }
    }
    Ok(None)
}

/// The sentence opens with the name and its death, so no "if" or "they say" stands before them.
fn says_died(sentence: &str, name: &str) -> bool {
    let opening = spaced(sentence.strip_prefix("The ").unwrap_or(sentence));
    !sentence.ends_with('?')
        && lists::HAS_DIED
            .all()
            .iter()
            .any(|died| opening.starts_with(&spaced(&format!("{name} {died}"))))
}
