//! Arguments that join two passages.
//!
//! "Ilse grew up in a town that burned" describes a town without naming it. One passage gives the name, and another
//! says whether that town burned. Each link is judged by itself: a model that reads both at once decides too much.

use questline_core::outcome::Failure;

use super::claim::{Claim, is_negated, mentions};
use super::cues::RELATIVE;
use super::entailment::SURE;
use super::judgement::{Judgement, Method, Stance};
use super::reader::Reader;
use super::trail::{Sources, Trail};
use super::{excerpts, framing, stances};
use crate::text::lexicon::{AUXILIARY, PREPOSITION};
use crate::text::names::capitalised;

/// Stands for the thing that is described.
const BLANK: &str = "\u{fffc}";
/// How many excerpts are asked for its name.
const MOST_ASKED: usize = 3;
/// How many words may stand between an article and the clause that describes its noun.
const LONGEST_NOUN: usize = 4;

/// The statement as two, each with a blank for the thing that it describes.
fn splits(statement: &str) -> Vec<[String; 2]> {
    let words: Vec<_> = statement.trim_end_matches('.').split_whitespace().collect();
    let is_common = |at: usize| words[at].starts_with(char::is_lowercase);
    let mut splits = Vec::new();
    let opens_description = |&at: &usize| {
        let mut noun = words[at + 2..].iter().take(LONGEST_NOUN);
        let has_clause = noun
            .find(|word| RELATIVE.has(word) || PREPOSITION.has(word))
            .is_some_and(|word| RELATIVE.has(word));
        let is_described = has_clause || words[at + 1].ends_with("est");
        matches!(words[at], "a" | "an" | "the")
            && is_common(at + 1)
            && is_described
            && !AUXILIARY.has(words[at - 1])
    };
    if let Some(at) = (1..words.len().saturating_sub(2)).find(opens_description) {
        splits.push([
            format!("{} {BLANK}", words[..at].join(" ")),
            format!("{BLANK} is {}", words[at..].join(" ")),
        ]);
    }
    if let Some(verb) = (2..words.len().saturating_sub(1)).find(|&at| AUXILIARY.has(words[at])) {
        let is_owned =
            words[..verb - 1].iter().any(|word| word.ends_with("'s") || word.ends_with("’s"));
        if is_owned || (words[0].eq_ignore_ascii_case("the") && is_common(1)) {
            let subject = words[..verb].join(" ").replacen("The ", "the ", 1);
            splits.push([
                format!("{BLANK} is {subject}"),
                format!("{BLANK} {}", words[verb..].join(" ")),
            ]);
        }
    }
    splits
}

/// The two links of an argument for or against the statement, or none.
pub(super) fn argue(
    statement: &str,
    trail: &mut Trail,
    sources: &Sources,
) -> Result<Vec<Judgement>, Failure> {
    // "Ilse never saw a town that burned" is about every such town, and one example settles nothing.
    let Some(reader) = sources.reader().filter(|_| !is_negated(statement)) else {
        return Ok(Vec::new());
    };
    for [a, b] in splits(statement) {
        for (first, second) in [(&a, &b), (&b, &a)] {
            let Some(Bridge { name, found, judgement }) =
                bridge(statement, first, sources, &reader)?
            else {
                continue;
            };
            let link = second.replace(BLANK, &name);
            let others = sources.canon_on(&link)?;
            let judged = stances::judge(&link, &others.items, Some(&reader))?;
            let Some(last) =
                judged.first().filter(|last| judged.iter().all(|own| own.stance == last.stance))
            else {
                continue;
            };
            // Ilse may have seen many towns, so one that did not burn denies nothing unless the two together do.
            let both = format!(
                "{} {}",
                judgement.quote,
                others.items[last.evidence].with_heading(&last.quote)
            );
            if last.stance == Stance::Against
                && reader.entailment(statement, &both)?.contradicts < SURE
            {
                continue;
            }
            let mut join = |from: &Trail, own: &Judgement, link| Judgement {
                evidence: trail.adopt(from, own.evidence, &own.quote),
                stance: last.stance,
                method: Method::Joined,
                link: Some(link),
                ..own.clone()
            };
            return Ok(vec![
                join(&found, &judgement, first.replace(BLANK, &name)),
                join(&others, last, link),
            ]);
        }
    }
    Ok(Vec::new())
}

/// The name that fills a blank, and the passage that says so.
struct Bridge {
    name: String,
    found: Trail,
    judgement: Judgement,
}

fn bridge(
    statement: &str,
    link: &str,
    sources: &Sources,
    reader: &Reader,
) -> Result<Option<Bridge>, Failure> {
    let question = link.replace(BLANK, if link.starts_with(BLANK) { "What" } else { "what" }) + "?";
    if capitalised(&question).is_empty() {
        return Ok(None);
    }
    let found = sources.canon_on(&question)?;
    let claim = Claim::new(&question, &found.items);
    let mut bridge = None;
    for excerpt in excerpts::best(&claim, &found.items, MOST_ASKED, reader)? {
        let item = &found.items[excerpt.evidence];
        let is_about_it =
            claim.names.iter().all(|name| item.texts().any(|text| mentions(text, name)));
        if !is_about_it || !framing::stands(item, excerpt.quote) {
            continue;
        }
        let extract = reader
            .extracts(&question, std::slice::from_ref(&excerpt.premise))?
            .pop()
            .unwrap_or_default();
        let Some(name) =
            new_name(excerpt.premise.get(extract.range).unwrap_or_default(), statement)
        else {
            continue;
        };
        if reader.entailment(&link.replace(BLANK, &name), &excerpt.premise)?.entails >= SURE {
            bridge = Some((
                name,
                Judgement::new(excerpt.evidence, Stance::For, excerpt.quote, Method::Joined),
            ));
            break;
        }
    }
    Ok(bridge.map(|(name, judgement)| Bridge { name, found, judgement }))
}

/// The first name in a text, without the words that the statement already has.
fn new_name(text: &str, statement: &str) -> Option<String> {
    capitalised(text).into_iter().find_map(|run| {
        let parts: Vec<_> = run.text.split(' ').filter(|part| !mentions(statement, part)).collect();
        (!parts.is_empty()).then(|| parts.join(" "))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_is_split_from_what_is_said_of_it() {
        let split = |statement| -> Vec<_> {
            splits(statement).concat().iter().map(|link| link.replace(BLANK, "X")).collect()
        };
        assert_eq!(
            split("Ilse grew up in a town that burned"),
            ["Ilse grew up in X", "X is a town that burned"]
        );
        assert_eq!(
            split("The owner of the Petrel was poor"),
            ["X is the owner of the Petrel", "X was poor"]
        );
        assert!(
            ["Ilse rang the bell", "Ilse is a pilot who sings", "", "the a"]
                .iter()
                .all(|text| splits(text).is_empty())
        );
    }
}
