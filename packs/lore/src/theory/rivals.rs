//! Statements that differ from a claim in one part, and cannot be true together with it.
//! A passage that bears one of them out denies the claim. A passage that only mentions the same names does not.

use std::ops::Range;
use std::sync::LazyLock;

use questline_messages::Words;
use regex::Regex;

use super::claim::{Claim, mentions, numbers};
use super::cues::{EMPHASIS, lists};
use super::excerpts::Excerpt;
use crate::text::lexicon::{PREPOSITION, lists::LOCATIVE};
use crate::text::names::capitalised;
use crate::text::terms::stem;
use crate::text::{lower, word_ranges, words};

/// Each rival costs a call of the entailment model.
const MOST_RIVALS: usize = 7;
/// How many of a passage's names or numbers are tried in one place.
const MOST_SUBSTITUTES: usize = 3;

/// `related` pairs words of the claim with other words of the excerpt on the same subject.
pub(super) fn of(claim: &Claim, excerpt: &Excerpt, related: &[(String, String)]) -> Vec<String> {
    let plain: Vec<_> = claim.text.split(' ').filter(|word| !EMPHASIS.has(&lower(word))).collect();
    let plain = plain.join(" ");
    let absent: Vec<_> =
        claim.names.iter().filter(|name| !mentions(&excerpt.premise, name)).collect();
    let mut rivals = Vec::new();
    if absent.len() * 3 <= claim.names.len() {
        rivals.extend(with_other_numbers(&plain, excerpt.quote));
    }
    if absent.is_empty() {
        rivals.extend(without_negation(&plain));
        rivals.extend(related.iter().map(|(own, other)| plain.replacen(own, other, 1)));
        rivals.extend(exchanged(&plain, &claim.names));
    }
    for name in exclusive_names(claim) {
        if claim.names.len() > 1 && absent.iter().all(|own| **own == name) {
            let others = other_names(claim, excerpt).into_iter().take(MOST_SUBSTITUTES);
            rivals.extend(others.map(|other| plain.replace(name, other)));
        }
    }
    rivals.truncate(MOST_RIVALS);
    rivals
}

/// The statement with its first two names in each other's place.
pub(super) fn exchanged(text: &str, names: &[&str]) -> Option<String> {
    let [first, second, ..] = names else { return None };
    let parts: Vec<_> = text.split(first).map(|part| part.replace(second, first)).collect();
    Some(parts.join(second))
}

fn without_negation(text: &str) -> Option<String> {
    static NOT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r" (?:not|never)\b|n['’]t\b").expect("the pattern is valid"));
    let spelt_out =
        text.replace("cannot", "can not").replace("can't", "can not").replace("won't", "will not");
    if NOT.is_match(&spelt_out) {
        return Some(NOT.replace(&spelt_out, "").into_owned());
    }
    text.contains(" no ").then(|| text.replacen(" no ", " some ", 1))
}

fn with_other_numbers(claim: &str, quote: &str) -> Vec<String> {
    let claimed = numbers(claim);
    let stated = numbers(quote);
    let mut rivals = Vec::new();
    for own in claimed.iter().filter(|own| !stated.contains(own)) {
        let others = stated.iter().filter(|other| !claimed.contains(other)).take(MOST_SUBSTITUTES);
        rivals.extend(others.map(|other| claim.replacen(own, other, 1)));
    }
    rivals
}

/// The excerpt's names that the claim lacks: those in the quote, nearest to the claim's words first, and then those
/// in its heading.
fn other_names<'e>(claim: &Claim, excerpt: &'e Excerpt) -> Vec<&'e str> {
    let mut runs = capitalised(excerpt.quote);
    let quote = excerpt.quote;
    let claimed: Vec<_> = claim.content.iter().map(|word| stem(word)).collect();
    let is_claimed = |word: &Range<usize>| {
        claimed.contains(&stem(&lower(&quote[word.clone()])))
            || claim.names.iter().any(|name| mentions(&quote[word.clone()], name))
    };
    let shared: Vec<_> = word_ranges(quote).filter(is_claimed).map(|word| word.start).collect();
    let distance = |name: &str| {
        let places = quote.match_indices(name).map(|(at, _)| at);
        places.flat_map(|at| shared.iter().map(move |word| word.abs_diff(at))).min()
    };
    // A capital that opens a sentence may be no name.
    runs.sort_by_cached_key(|run| (run.is_opening && !run.text.contains(' '), distance(run.text)));
    let mut names = Vec::new();
    for run in runs.into_iter().chain(capitalised(&excerpt.premise)) {
        if !mentions(claim.text, run.text) && !names.contains(&run.text) {
            names.push(run.text);
        }
    }
    names
}

/// The word before a name in a text, in lower case and past any "the".
pub(crate) fn word_before(text: &str, name: &str) -> String {
    let before = text.split_once(name).map_or("", |(before, _)| before);
    words(before).map(lower).filter(|word| word != "the").last().unwrap_or_default()
}

/// The names that stand where only one can: the killer but not the killed, and the birthplace but not the child.
pub(crate) fn exclusive_names<'c>(claim: &Claim<'c>) -> Vec<&'c str> {
    let text = claim.text;
    let stems: Vec<_> = words(text).map(|word| stem(&lower(word))).collect();
    let uses = |list: Words| list.all().iter().any(|word| stems.contains(&stem(word)));
    let is_superlative = claim.content.iter().any(|word| word.ends_with("est") && word.len() > 5);
    let mut names = Vec::new();
    if uses(lists::ONE_DOER) || is_superlative {
        let is_subject = |name: &&&str| {
            let before = word_before(text, name);
            let is_one_of_many = ["'s", "’s", " is a", " was a"]
                .iter()
                .any(|after| text.contains(&format!("{name}{after} ")));
            !PREPOSITION.has(&before) && before != "of" && !is_one_of_many
        };
        let agent = claim.names.iter().find(|name| word_before(text, name) == "by");
        names.extend(agent.or(claim.names.iter().find(is_subject)));
    }
    if uses(lists::ONE_PLACE) {
        names.extend(
            claim.names.iter().filter(|name| LOCATIVE.all().contains(&&*word_before(text, name))),
        );
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_place_that_one_name_can_fill_is_exclusive() {
        for (text, names) in [
            ("Ilse Marrow killed Tobin Reed", &["Ilse Marrow"][..]),
            ("Tobin Reed was killed by Ilse Marrow", &["Ilse Marrow"]),
            ("Tobin Reed's mother is Ilse Marrow", &["Ilse Marrow"]),
            ("Ilse Marrow was born in Greywick", &["Greywick"]),
            ("The Amber League was founded by Ilse Marrow", &["Ilse Marrow"]),
            ("Ilse Marrow found Tobin Reed", &[]),
            ("Ilse Marrow visited Greywick", &[]),
            ("Ilse Marrow spent a week in Greywick", &[]),
        ] {
            assert_eq!(exclusive_names(&Claim::new(text, &[])), names, "{text}");
        }
    }
}
