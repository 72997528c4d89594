//! A name or a phrase that answers an open question, taken from a passage by an extractive model.

use std::ops::Range;

use questline_core::outcome::Failure;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::claim::{Claim, content_words, mentions, numbers};
use super::cues::{FIRST_PERSON, PRONOUN, lists};
use super::entailment::CERTAIN;
use super::evidence::{Evidence, Round};
use super::excerpts::windows;
use super::question::{Asked, Kind, Question};
use super::reader::Reader;
use super::rivals::word_before;
use super::{framing, speech};
use crate::text::lexicon::AUXILIARY;
use crate::text::lexicon::lists::LOCATIVE;
use crate::text::names::capitalised;
use crate::text::sentences::sentences;
use crate::text::{lower, words};
use crate::tier::Tier;

/// How many passages are read, and how much of one fits the model at a time.
const PASSAGES_READ: usize = 5;
const WINDOW_BYTES: usize = 1_400;
/// The log-odds against "the text has no answer" that an answer needs.
const SURE: f32 = 2.0;
/// From these log-odds, a name is an answer too if its passage all but certainly bears it out.
const POSSIBLE: f32 = -12.0;
/// The reranker's logit that its passage needs.
const RELEVANT: f32 = -3.5;
/// The chance that the passage bears out "NAME did it" which an answer to "who" needs.
const IN_THAT_ROLE: f32 = 0.7;
/// The same for "where", whose statement is less often good grammar.
const IN_THAT_PLACE: f32 = 0.5;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct ShortAnswer {
    /// The bare name or phrase.
    pub text: String,
    /// Its passage's position in the evidence trail.
    pub evidence: usize,
    /// The sentences that give it, verbatim.
    pub quote: String,
    /// The words are a character's or hearsay.
    pub is_spoken: bool,
}

struct Candidate<'e> {
    text: String,
    evidence: usize,
    quote: &'e str,
    premise: String,
    margin: f32,
}

pub(super) fn find(
    question: &Question,
    evidence: &[Evidence],
    reader: &Reader,
) -> Result<Option<ShortAnswer>, Failure> {
    let Some(asked) = question.asked() else { return Ok(None) };
    let mut candidates = candidates(question, evidence, reader)?;
    candidates.retain(|own| is_of_kind(&own.text, asked, question, evidence));
    // A named place or person beats "a star system" or "the man".
    let wants_name = matches!(asked, Asked::Person | Asked::Place);
    let rank = |own: &Candidate| {
        (evidence[own.evidence].tier, own.margin < SURE, wants_name && !has_name(&own.text))
    };
    candidates.sort_by(|a, b| rank(a).cmp(&rank(b)).then(b.margin.total_cmp(&a.margin)));
    for candidate in candidates {
        if !holds(&candidate, question, reader)? {
            continue;
        }
        let Candidate { text, evidence: position, quote, .. } = candidate;
        let is_spoken =
            speech::is_spoken(&evidence[position], quote, &format!("{text} {}", question.sentence));
        return Ok(Some(ShortAnswer {
            text,
            evidence: position,
            quote: quote.to_owned(),
            is_spoken,
        }));
    }
    Ok(None)
}

/// Whether the passage bears the answer out. The less sure the extractor is, the more that takes.
fn holds(candidate: &Candidate, question: &Question, reader: &Reader) -> Result<bool, Failure> {
    let Candidate { text, premise, margin, .. } = candidate;
    let chance = |statement: String| reader.entailment(&statement, premise).map(|own| own.entails);
    if *margin >= SURE {
        let (statement, needed) = match question.asked() {
            Some(Asked::Place) => {
                (question.stated_with(text).filter(|_| is_only_name(text)), IN_THAT_PLACE)
            }
            Some(Asked::Reason) => return Ok(!is_only_when_or_where(text, candidate.quote)),
            _ => (question.answered_by(text), IN_THAT_ROLE),
        };
        return Ok(statement.map(chance).transpose()?.is_none_or(|chance| chance >= needed));
    }
    let statement = question.stated_with(text).filter(|_| is_only_name(text));
    Ok(statement.map(chance).transpose()?.is_some_and(|chance| chance >= CERTAIN))
}

/// "On the night of the flood" does not say why.
fn is_only_when_or_where(answer: &str, quote: &str) -> bool {
    let first = words(answer).next().map(lower).unwrap_or_default();
    let is_placed =
        [first, word_before(quote, answer)].iter().any(|word| LOCATIVE.all().contains(&&**word));
    is_placed && !framing::has_phrase(quote, lists::CAUSE)
}

/// The model's possible answers from the leading official passages that use the question's names.
fn candidates<'e>(
    question: &Question,
    evidence: &'e [Evidence],
    reader: &Reader,
) -> Result<Vec<Candidate<'e>>, Failure> {
    let claim = Claim::new(&question.sentence, evidence);
    let leading = evidence
        .iter()
        .enumerate()
        .filter(|(_, item)| item.found_by == Round::Question && item.tier != Tier::Community);
    let mut parts = Vec::new();
    for (position, item) in leading.take(PASSAGES_READ) {
        let is_named = |name: &&&str| item.texts().any(|text| mentions(text, name));
        if claim.names.iter().filter(is_named).count() * 2 >= claim.names.len() {
            parts.extend(
                windows(&item.passage, WINDOW_BYTES)
                    .into_iter()
                    .map(|range| (position, &item.passage[range])),
            );
        }
    }
    let premises: Vec<_> =
        parts.iter().map(|&(position, text)| evidence[position].with_heading(text)).collect();
    let extracts = reader.extracts(claim.text, &premises)?;
    let relevance = reader.relevance(claim.text, &premises)?;

    let mut candidates = Vec::new();
    for (at, (position, part)) in parts.into_iter().enumerate() {
        let item = &evidence[position];
        if extracts[at].margin >= POSSIBLE
            && relevance[at] >= RELEVANT
            && let Some((text, quote)) =
                locate(item, part, &premises[at], extracts[at].range.clone())
            && framing::stands(item, quote)
        {
            candidates.push(Candidate {
                text,
                evidence: position,
                quote,
                premise: premises[at].clone(),
                margin: extracts[at].margin,
            });
        }
    }
    Ok(candidates)
}

/// The answer at a range of the premise, with its sentence and the one before, in which a pronoun may have its noun.
fn locate<'e>(
    item: &Evidence,
    part: &'e str,
    premise: &str,
    range: Range<usize>,
) -> Option<(String, &'e str)> {
    let text = premise.get(range.clone())?.trim_matches(|edge: char| !edge.is_alphanumeric());
    let Some(start) =
        range.start.checked_sub(premise.len() - part.len()).or_else(|| part.find(text))
    else {
        // A word of a heading, as "Heir" is of "Heir to the Throne", answers nothing. A whole heading may.
        let is_whole = |heading: &String| heading.split(" (").next() == Some(text);
        return item
            .title
            .iter()
            .chain(&item.speaker)
            .any(is_whole)
            .then(|| (text.to_owned(), part));
    };
    let all = sentences(part);
    let first = all.iter().position(|sentence| sentence.end > start)?;
    let last = all.iter().rposition(|sentence| sentence.start < start + range.len())?;
    let quote = part.get(all[first.saturating_sub(1)].start..all[last].end)?;
    let text = if FIRST_PERSON.has(&lower(text)) { item.speaker.as_deref()? } else { text };
    Some((text.to_owned(), quote))
}

fn has_name(text: &str) -> bool {
    !capitalised(text).is_empty()
}

fn is_only_name(text: &str) -> bool {
    capitalised(text).first().is_some_and(|run| run.text == text)
}

/// Whether the evidence often has this name after "in", "at" or "on".
fn is_place(name: &str, evidence: &[Evidence]) -> bool {
    let uses = |phrase: &str| {
        evidence.iter().map(|item| item.passage.matches(phrase).count()).sum::<usize>()
    };
    let as_place: usize = LOCATIVE.all().iter().map(|word| uses(&format!(" {word} {name}"))).sum();
    as_place > 0 && as_place * 3 >= uses(name)
}

fn is_of_kind(text: &str, asked: Asked, question: &Question, evidence: &[Evidence]) -> bool {
    let is_number =
        !numbers(text).is_empty() || words(text).any(|word| word.eq_ignore_ascii_case("one"));
    let is_news = content_words(text, &[]).iter().any(|word| !mentions(&question.sentence, word));
    if !is_news || PRONOUN.has(&lower(text)) {
        return false;
    }
    match asked {
        Asked::Person if has_name(text) => !is_place(text, evidence),
        Asked::Person => !is_number && !asks_for_a_name(question),
        Asked::Place => !evidence.iter().any(|item| item.speaker.as_deref() == Some(text)),
        Asked::Number => is_number,
        Asked::Time => is_number || !is_only_name(text),
        Asked::Reason => words(text).count() > 1 && !is_only_name(text),
        Asked::Thing => true,
    }
}

/// "Who is the keeper?" does, and "Who is Ilse?" asks for a description.
fn asks_for_a_name(question: &Question) -> bool {
    let Kind::Who(deed) = &question.kind else { return false };
    let Some((verb, rest)) = deed.split_once(' ') else { return false };
    AUXILIARY.has(verb) && words(rest).any(|word| word.starts_with(char::is_lowercase))
}
