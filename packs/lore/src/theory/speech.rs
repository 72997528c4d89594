//! Tells a character's words and hearsay from the narrator's own.

use super::cues::{FIRST_PERSON, HEDGE};
use super::evidence::Evidence;
use super::framing::has;
use crate::text::sentences::sentences;
use crate::text::terms::terms;
use crate::text::{lower, words};
use crate::tier::Tier;

/// The longest name before a script's colon, in words.
const LONGEST_SPEAKER: usize = 3;

/// Whether the sentence of `quote` that is closest to the statement is someone's word.
pub(super) fn is_spoken(item: &Evidence, quote: &str, statement: &str) -> bool {
    // Only canon has characters.
    if item.tier != Tier::Canon {
        return false;
    }
    if item.speaker.is_some() {
        return true;
    }
    let Some(start) = item.passage.find(quote) else { return false };
    let claimed = terms(statement);
    let shared =
        |sentence: &str| terms(sentence).iter().filter(|term| claimed.contains(term)).count();
    let Some(range) =
        sentences(quote).into_iter().max_by_key(|range| shared(&quote[range.clone()]))
    else {
        return false;
    };
    let sentence = &quote[range.clone()];
    let line_start = item.passage[..start + range.start].rfind('\n').map_or(0, |at| at + 1);
    let before = &item.passage[line_start..start + range.start];
    let is_hearsay = has(sentence, &HEDGE) && !has(statement, &HEDGE);
    is_mostly_quoted(before, sentence)
        || opens_with_speaker(&item.passage[line_start..])
        || is_in_first_person(&item.passage)
        || has(sentence, &FIRST_PERSON)
        || is_hearsay
}

/// Scripts write one name as `MIRA` and as `Mira`.
pub(crate) fn is_one_speaker(a: Option<&str>, b: Option<&str>) -> bool {
    a.map(lower) == b.map(lower)
}

fn is_quotation_mark(letter: char) -> bool {
    matches!(letter, '"' | '“' | '”' | '«' | '»')
}

/// An "I" outside quotation marks makes the whole passage someone's word.
fn is_in_first_person(passage: &str) -> bool {
    passage.split(is_quotation_mark).step_by(2).any(|told| has(told, &FIRST_PERSON))
}

fn is_mostly_quoted(before: &str, sentence: &str) -> bool {
    let marks_before = before.matches(is_quotation_mark).count();
    let parts = (marks_before..).zip(sentence.split(is_quotation_mark));
    let quoted: usize = parts.filter(|(marks, _)| marks % 2 == 1).map(|(_, part)| part.len()).sum();
    quoted * 2 > sentence.len()
}

/// As in "Mara: The lamp is out."
fn opens_with_speaker(line: &str) -> bool {
    let Some((name, speech)) = line.lines().next().and_then(|line| line.split_once(": ")) else {
        return false;
    };
    let is_name = words(name).count() <= LONGEST_SPEAKER
        && words(name).all(|word| word.starts_with(char::is_uppercase));
    is_name && speech.trim_end().ends_with(['.', '!', '?', '"', '”'])
}
