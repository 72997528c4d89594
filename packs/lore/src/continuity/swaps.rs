//! A canon sentence in a draft's very words, but with another doer, place or family tie. It needs no model.

use super::words::{KIN, lists};
use crate::text::names::capitalised;
use crate::text::{lower, words};
use crate::theory::claim::{Claim, mentions};
use crate::theory::evidence::Evidence;
use crate::theory::judgement::{Judgement, Stance};
use crate::theory::{framing, rivals, wording};

pub(super) fn differing(claim: &Claim, evidence: &[Evidence]) -> Option<Judgement> {
    if claim.names.len() < 2 {
        return None;
    }
    for (position, item) in evidence.iter().enumerate() {
        for rival in with_other_names(claim, item).into_iter().chain(with_other_ties(claim, item)) {
            let judged = wording::judge(&rival, std::slice::from_ref(item));
            let is_stated =
                |own: &Judgement| own.stance == Stance::For && framing::stands(item, &own.quote);
            if let Some(stated) = judged.into_iter().find(is_stated) {
                return Some(Judgement { evidence: position, stance: Stance::Against, ..stated });
            }
        }
    }
    None
}

/// The statement with each of the passage's names in a place that only one can fill.
fn with_other_names(claim: &Claim, item: &Evidence) -> Vec<String> {
    let mut others = capitalised(&item.passage);
    others.retain(|other| !mentions(claim.text, other.text));
    let mut statements = Vec::new();
    for name in rivals::exclusive_names(claim) {
        statements.extend(others.iter().map(|other| claim.text.replace(name, other.text)));
    }
    statements
}

/// The statement with each of the passage's family ties in place of its own.
fn with_other_ties(claim: &Claim, item: &Evidence) -> Vec<String> {
    let is_exact = |word: &&str| KIN.has(&lower(word)) && !lists::GENERAL_KIN.all().contains(word);
    let Some(own) = words(claim.text).find(is_exact) else { return Vec::new() };
    let others = words(&item.passage).filter(is_exact).filter(|other| *other != own);
    others.map(|other| claim.text.replacen(own, other, 1)).collect()
}
