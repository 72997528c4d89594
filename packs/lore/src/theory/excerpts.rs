//! The few sentences that are worth the larger models' time.

use std::cmp::Reverse;
use std::ops::Range;

use questline_core::outcome::Failure;

use super::claim::{Claim, mentions};
use super::evidence::{Evidence, Round};
use super::reader::Reader;
use crate::text::sentences::sentences;
use crate::text::terms::terms;
use crate::tier::Tier;

/// How many passages are cut into excerpts: of canon's first round, and of each other tier and round.
const LEADERS_READ: usize = 8;
const OTHERS_READ: usize = 3;
pub(super) const EXCERPT_BYTES: usize = 320;
/// How far before an excerpt its subject may be named, in bytes.
const LOOKED_BACK: usize = 200;
/// Of one passage's excerpts, how many the reranker reads, and how many are kept.
const RERANKED: usize = 3;
const KEPT: usize = 2;
/// The reranker's logit that an excerpt needs, and how far it may trail its tier's best.
pub(super) const RELEVANT: f32 = -2.0;
const MARGIN: f32 = 6.0;

pub(super) struct Excerpt<'a> {
    /// The position of its passage in the evidence.
    pub evidence: usize,
    pub quote: &'a str,
    pub plaintext: Option<&'a str>,
    /// As the models read it.
    pub premise: String,
    relevance: f32,
}

/// Runs of sentences that overlap by one, so that a pronoun keeps its noun.
pub(super) fn windows(text: &str, most_bytes: usize) -> Vec<Range<usize>> {
    let all = sentences(text);
    let mut found = Vec::new();
    let mut first = 0;
    while first < all.len() {
        let fitting =
            all[first + 1..].iter().take_while(|next| next.end - all[first].start <= most_bytes);
        let last = first + fitting.count();
        if found.last().is_none_or(|before: &Range<usize>| before.end < all[last].end) {
            found.push(all[first].start..all[last].end);
        }
        first = last.max(first + 1);
    }
    found
}

/// Starts at the last sentence that names the claim's subject, if the excerpt may only say "he".
fn with_subject(claim: &Claim, item: &Evidence, excerpt: Range<usize>) -> Range<usize> {
    let text = &item.passage;
    let Some(subject) = claim.names.first() else { return excerpt };
    if mentions(&item.with_heading(&text[excerpt.clone()]), subject) {
        return excerpt;
    }
    let names_it = |sentence: &Range<usize>| {
        excerpt.start - sentence.start <= LOOKED_BACK && mentions(&text[sentence.clone()], subject)
    };
    let earlier = sentences(&text[..excerpt.start]).into_iter().rfind(names_it);
    earlier.map_or(excerpt.start, |sentence| sentence.start)..excerpt.end
}

/// A passage's excerpts that share most words with the claim, and its solved ciphers.
fn cut<'e>(claim: &Claim, evidence: usize, item: &'e Evidence) -> Vec<Excerpt<'e>> {
    let claimed = terms(claim.text);
    let mut quotes: Vec<_> = windows(&item.passage, EXCERPT_BYTES)
        .into_iter()
        .map(|range| &item.passage[with_subject(claim, item, range)])
        .collect();
    quotes.sort_by_cached_key(|quote| {
        let own = terms(quote);
        Reverse(claimed.iter().filter(|term| own.contains(term)).count())
    });
    let mut excerpts = Vec::new();
    for quote in quotes.into_iter().take(RERANKED) {
        excerpts.push(Excerpt {
            evidence,
            quote,
            plaintext: None,
            premise: item.with_heading(quote),
            relevance: 0.0,
        });
    }
    for cipher in &item.decoded {
        // Capitals throughout would be split into letters.
        let premise = item.with_heading(&cipher.plaintext.to_lowercase());
        let plaintext = Some(cipher.plaintext.as_str());
        excerpts.push(Excerpt {
            evidence,
            quote: &cipher.ciphertext,
            plaintext,
            premise,
            relevance: 0.0,
        });
    }
    excerpts
}

/// The positions of the leading items that use one of the claim's names.
fn worth_reading(claim: &Claim, evidence: &[Evidence]) -> Vec<usize> {
    let group = |at: usize| (evidence[at].tier, evidence[at].found_by);
    let mut chosen = Vec::<usize>::new();
    for (position, item) in evidence.iter().enumerate() {
        let quota = if group(position) == (Tier::Canon, Round::Question) {
            LEADERS_READ
        } else {
            OTHERS_READ
        };
        let taken = chosen.iter().filter(|&&at| group(at) == group(position)).count();
        let is_named = |name: &&str| item.texts().any(|text| mentions(text, name));
        if taken < quota && (claim.names.is_empty() || claim.names.iter().any(is_named)) {
            chosen.push(position);
        }
    }
    chosen
}

/// Up to `most` relevant excerpts of each tier, and any other that the counter-search found. Best first.
pub(super) fn best<'e>(
    claim: &Claim,
    evidence: &'e [Evidence],
    most: usize,
    reader: &Reader,
) -> Result<Vec<Excerpt<'e>>, Failure> {
    let by_relevance = |a: &Excerpt, b: &Excerpt| b.relevance.total_cmp(&a.relevance);
    let mut all = Vec::new();
    for position in worth_reading(claim, evidence) {
        let mut own = cut(claim, position, &evidence[position]);
        let premises: Vec<_> = own.iter().map(|excerpt| excerpt.premise.clone()).collect();
        for (excerpt, relevance) in own.iter_mut().zip(reader.relevance(claim.text, &premises)?) {
            excerpt.relevance = relevance;
        }
        own.sort_by(by_relevance);
        all.extend(own.into_iter().take(KEPT));
    }
    all.sort_by(by_relevance);

    let mut kept = Vec::<Excerpt>::new();
    for excerpt in all.into_iter().filter(|excerpt| excerpt.relevance >= RELEVANT) {
        let item = &evidence[excerpt.evidence];
        let better: Vec<_> =
            kept.iter().filter(|other| evidence[other.evidence].tier == item.tier).collect();
        let is_close =
            better.first().is_none_or(|best| excerpt.relevance >= best.relevance - MARGIN);
        if item.found_by == Round::Counter || (is_close && better.len() < most) {
            kept.push(excerpt);
        }
    }
    Ok(kept)
}
