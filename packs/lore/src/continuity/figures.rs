//! A canon sentence in nearly the same words as a draft's, but with another number. It needs no model.

use super::conflict::is_year;
use crate::text::sentences::sentences;
use crate::text::terms::terms;
use crate::theory::claim::{Claim, mentions, numbers};
use crate::theory::evidence::Evidence;
use crate::theory::framing;
use crate::theory::judgement::{Judgement, Method, Stance};

/// The share of the statement's other words that the sentence must have.
const SAME_WORDS: f32 = 0.7;

pub(super) fn differing(claim: &Claim, evidence: &[Evidence]) -> Option<Judgement> {
    let claimed = numbers(claim.text);
    let of_numbers = terms(&claimed.join(" "));
    let mut wanted = terms(&claim.content.join(" "));
    wanted.retain(|term| !of_numbers.contains(term));
    if claimed.is_empty() || claim.names.is_empty() || wanted.is_empty() {
        return None;
    }
    let mut differing = None;
    for (position, item) in evidence.iter().enumerate() {
        for sentence in sentences(&item.passage).into_iter().map(|range| &item.passage[range]) {
            let own = terms(sentence);
            let shared = wanted.iter().filter(|term| own.contains(term)).count();
            let headed = item.with_heading(sentence);
            if (shared as f32) < SAME_WORDS * wanted.len() as f32
                || !claim.names.iter().all(|name| mentions(&headed, name))
            {
                continue;
            }
            let stated = numbers(sentence);
            if claimed.iter().all(|own| stated.iter().any(|other| is_same(own, other))) {
                return None;
            }
            let is_replaced = |own: &&str| {
                let is_rival = |other: &&str| {
                    is_comparable(own, other) && !claimed.iter().any(|any| is_same(any, other))
                };
                !stated.iter().any(|other| is_same(own, other)) && stated.iter().any(is_rival)
            };
            if differing.is_none()
                && claimed.iter().any(is_replaced)
                && framing::stands(item, sentence)
            {
                differing =
                    Some(Judgement::new(position, Stance::Against, sentence, Method::Wording));
            }
        }
    }
    differing
}

fn is_same(a: &str, b: &str) -> bool {
    let plain = |number: &str| number.replace([',', ' ', '-'], "").to_lowercase();
    plain(a) == plain(b)
}

/// "12" may be "twelve", and a year says nothing of a count.
fn is_comparable(a: &str, b: &str) -> bool {
    let is_in_digits = |number: &str| !number.contains(char::is_alphabetic);
    is_in_digits(a) == is_in_digits(b) && is_year(a) == is_year(b)
}
