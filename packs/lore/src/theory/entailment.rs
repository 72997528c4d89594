//! Stances from an entailment model. Such a model calls many unrelated texts contradictions,
//! so it reads only a few sentences, which name the statement's subject and which the reranker finds relevant.

use std::ops::Range;

use questline_core::monitor::Monitor;
use questline_core::outcome::Failure;

use super::evidence::{Evidence, Round};
use super::judgement::{Judgement, Method, Stance};
use crate::semantic::{Entailment, Models};
use crate::text::names::capitalised;
use crate::text::sentences::sentences;
use crate::text::terms::terms;
use crate::tier::Tier;

/// How many passages are cut into excerpts: of canon's first round, and of each other tier and round.
const LEADERS_READ: usize = 5;
const OTHERS_READ: usize = 2;
const EXCERPT_BYTES: usize = 320;
const MOST_EXCERPTS: usize = 12;
/// The reranker's logit that an excerpt needs, and how far it may trail its tier's best.
const RELEVANT: f32 = -2.0;
const MARGIN: f32 = 6.0;
const SURE: f32 = 0.9;
/// False contradictions are the model's common mistake, so they must clear higher bars.
const RELEVANT_AGAINST: f32 = 2.0;
const MARGIN_AGAINST: f32 = 3.0;
const SURE_AGAINST: f32 = 0.98;
const LEANING: f32 = 0.5;

struct Excerpt<'a> {
    evidence: usize,
    quote: &'a str,
    plaintext: Option<&'a str>,
    /// As the models read it.
    premise: String,
}

/// Runs of sentences that overlap by one, so that a pronoun keeps its noun.
fn windows(text: &str) -> Vec<Range<usize>> {
    let all = sentences(text);
    let mut found = Vec::new();
    let mut first = 0;
    while first < all.len() {
        let fitting =
            all[first + 1..].iter().take_while(|next| next.end - all[first].start <= EXCERPT_BYTES);
        let last = first + fitting.count();
        if found.last().is_none_or(|before: &Range<usize>| before.end < all[last].end) {
            found.push(all[first].start..all[last].end);
        }
        first = last.max(first + 1);
    }
    found
}

fn excerpts(evidence: usize, item: &Evidence) -> Vec<Excerpt<'_>> {
    let excerpt = |quote, plaintext: Option<_>| {
        // Capitals throughout would be split into letters.
        let text = plaintext.map_or_else(|| str::to_owned(quote), str::to_lowercase);
        let parts = [item.title.as_deref(), item.speaker.as_deref(), Some(&text)];
        Excerpt {
            evidence,
            quote,
            plaintext,
            premise: parts.into_iter().flatten().collect::<Vec<_>>().join(": "),
        }
    };
    let mut plain = windows(&item.passage);
    let quoted = item.passage.find(&item.quote).unwrap_or_default();
    plain.sort_by_key(|range| range.start.abs_diff(quoted));
    let plain =
        plain.into_iter().take(MOST_EXCERPTS).map(|range| excerpt(&item.passage[range], None));
    plain
        .chain(item.decoded.iter().map(|own| excerpt(&own.ciphertext, Some(&own.plaintext))))
        .collect()
}

/// The statement's names. A capital that only opens it counts when the evidence uses that word as a name.
fn names<'s>(statement: &'s str, evidence: &[Evidence]) -> Vec<&'s str> {
    let is_used = |name: &str| {
        evidence.iter().any(|item| {
            item.speaker.iter().chain(&item.title).any(|label| label.starts_with(name))
                || capitalised(&item.passage)
                    .iter()
                    .any(|run| !run.is_opening && run.text.contains(name))
        })
    };
    let runs = capitalised(statement).into_iter();
    runs.filter(|run| !run.is_opening || run.text.contains(' ') || is_used(run.text))
        .map(|run| run.text)
        .collect()
}

/// Any part of a name will do: "Ilse" for "Ilse Marrow".
fn mentions(item: &Evidence, name: &str) -> bool {
    let texts = [&item.passage].into_iter().chain(&item.title).chain(&item.speaker);
    let own: Vec<_> = texts
        .chain(item.decoded.iter().map(|own| &own.plaintext))
        .flat_map(|text| terms(text))
        .collect();
    terms(name).iter().any(|term| own.contains(term))
}

/// The positions of the items that are worth the models' time.
fn worth_reading(evidence: &[Evidence], subject: Option<&str>) -> Vec<usize> {
    let mut chosen = Vec::<usize>::new();
    for (position, item) in evidence.iter().enumerate() {
        let group = (item.tier, item.found_by);
        let quota =
            if group == (Tier::Canon, Round::Question) { LEADERS_READ } else { OTHERS_READ };
        let taken = chosen
            .iter()
            .filter(|&&at| (evidence[at].tier, evidence[at].found_by) == group)
            .count();
        if taken < quota && subject.is_none_or(|name| mentions(item, name)) {
            chosen.push(position);
        }
    }
    chosen
}

pub(super) fn judge(
    statement: &str,
    evidence: &[Evidence],
    models: &dyn Models,
    monitor: &dyn Monitor,
) -> Result<Vec<Judgement>, Failure> {
    let names = names(statement, evidence);
    let statement = format!("{statement}.");
    let premises = |excerpts: &[(Excerpt, f32)]| {
        excerpts.iter().map(|own| own.0.premise.clone()).collect::<Vec<_>>()
    };
    let mut leaders = Vec::new();
    for position in worth_reading(evidence, names.first().copied()) {
        let own = excerpts(position, &evidence[position]);
        let texts: Vec<_> = own.iter().map(|excerpt| excerpt.premise.clone()).collect();
        let scored = own.into_iter().zip(models.relevance(&statement, &texts, monitor)?);
        leaders.extend(scored.max_by(|a, b| a.1.total_cmp(&b.1)));
    }
    let best = Tier::ALL.map(|tier| {
        let own = leaders.iter().filter(|(excerpt, _)| evidence[excerpt.evidence].tier == tier);
        own.map(|(_, relevance)| *relevance).fold(f32::MIN, f32::max)
    });
    leaders.retain(|(excerpt, relevance)| {
        *relevance >= RELEVANT.max(best[evidence[excerpt.evidence].tier as usize] - MARGIN)
    });

    let readings = models.entailment(&statement, &premises(&leaders), monitor)?;
    let weighed = leaders.iter().zip(readings).map(|((excerpt, relevance), reading)| {
        let item = &evidence[excerpt.evidence];
        let bar_against = RELEVANT_AGAINST.max(best[item.tier as usize] - MARGIN_AGAINST);
        let stance = if reading.entails >= SURE && names.iter().all(|name| mentions(item, name)) {
            Some(Stance::For)
        } else {
            (reading.contradicts >= SURE_AGAINST && *relevance >= bar_against)
                .then_some(Stance::Against)
        };
        Weighed { excerpt, tier: item.tier, relevance: *relevance, reading, stance }
    });
    let weighed: Vec<_> = weighed.collect();
    let undoubted =
        weighed.iter().filter(|own| !weighed.iter().any(|other| other.casts_doubt_on(own)));
    Ok(undoubted.filter_map(Weighed::judgement).collect())
}

struct Weighed<'a> {
    excerpt: &'a Excerpt<'a>,
    tier: Tier,
    relevance: f32,
    reading: Entailment,
    stance: Option<Stance>,
}

impl Weighed<'_> {
    /// Too unsure for a stance of its own, it still leans against the other's.
    fn casts_doubt_on(&self, other: &Self) -> bool {
        let leans_away = match other.stance {
            Some(Stance::For) => {
                self.reading.contradicts > LEANING && self.relevance > other.relevance
            }
            Some(Stance::Against) => self.reading.entails > LEANING,
            None => false,
        };
        leans_away && self.stance.is_none() && self.tier == other.tier
    }

    fn judgement(&self) -> Option<Judgement> {
        Some(Judgement {
            evidence: self.excerpt.evidence,
            stance: self.stance?,
            quote: self.excerpt.quote.to_owned(),
            plaintext: self.excerpt.plaintext.map(str::to_owned),
            method: Method::Entailment,
        })
    }
}
