//! A draft that has someone act in the present or after their death, whom canon has killed.

use questline_core::outcome::Failure;

use super::words::{DEATH, PLURAL, PRESENT, lists};
use crate::retrieval::Query;
use crate::text::lexicon::STOP;
use crate::text::names::capitalised;
use crate::text::sentences::sentences;
use crate::text::{spaced, words};
use crate::theory::claim::{Claim, mentions};
use crate::theory::evidence::{Evidence, Round};
use crate::theory::framing::{self, has};
use crate::theory::judgement::{Judgement, Method, Stance};
use crate::theory::timeline::{Date, date_in};
use crate::theory::trail::{Sources, Trail};
use crate::tier::Tier;

/// How many passages are searched for a death, and how many of their sentences a model reads.
const SEARCHED: usize = 20;
const READ: usize = 3;
const SURE: f32 = 0.9;

/// That someone who acts in the draft is dead.
struct Denial<'c> {
    name: &'c str,
    statement: String,
    /// For a deed in the past: its date, which the death must precede.
    deed: Option<Date>,
}

/// One for each name with a verb after it, in the present tense or with a date.
fn denials<'c>(claim: &Claim<'c>) -> Vec<Denial<'c>> {
    let mut denials = Vec::new();
    for &name in &claim.names {
        let after = claim.text.split_once(&format!("{name} ")).map_or("", |(_, after)| after);
        let verb = words(after).next().unwrap_or_default();
        let has_ending = |ending| {
            verb.ends_with(ending) && verb.starts_with(char::is_lowercase) && !STOP.has(verb)
        };
        let deed = date_in(claim.text).filter(|_| has_ending("ed") && claim.text.starts_with(name));
        if PLURAL.has(verb) {
            denials.push(Denial { name, statement: format!("The {name} are extinct"), deed });
        } else if PRESENT.has(verb) || has_ending("s") || deed.is_some() {
            denials.push(Denial { name, statement: format!("{name} is dead"), deed });
        }
    }
    denials
}

impl Denial<'_> {
    fn may_follow_from(&self, sentence: &str) -> bool {
        let is_earlier = |deed: &Date| {
            date_in(sentence)
                .is_some_and(|death| death.scale == deed.scale && death.value < deed.value)
        };
        has(sentence, &DEATH)
            && mentions(sentence, self.name)
            && self.deed.as_ref().is_none_or(is_earlier)
    }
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
    for denial in denials(claim) {
        let name = denial.name;
        let mut query = Query::new(name, collection);
        let named = collection.scores(&query);
        query.add(&lists::DEATH.all().join(" "), 0.5, collection);
        let is_wanted = |place: usize| named[place] > 0.0 && collection.tier(place) == Tier::Canon;
        let mut read = 0;
        for (place, _) in collection.search(&query, SEARCHED, is_wanted) {
            let text = &collection.passage(place).text;
            let all = sentences(text).into_iter().map(|range| &text[range]);
            for sentence in all.filter(|sentence| denial.may_follow_from(sentence)) {
                let item = Evidence::new(collection, place, sentence, Round::Further);
                read += 1;
                let method = match sources.reader() {
                    _ if says_died(sentence, name) || says_killed(sentence, name) => {
                        Method::Wording
                    }
                    Some(reader)
                        if read <= READ
                            && reader.entailment(&denial.statement, sentence)?.entails >= SURE =>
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

/// The whole sentence is a killer's name, the deed and this name.
fn says_killed(sentence: &str, name: &str) -> bool {
    let is_name = |text: &str| capitalised(text).first().is_some_and(|run| run.text == text);
    let mut killers = lists::KILLED
        .all()
        .iter()
        .filter_map(|verb| sentence.strip_suffix(&format!(" {verb} {name}.")));
    killers.any(is_name)
}
