//! A sentence as the words that its stance is read from.

use super::cues::{AFTER_NEGATION, FILLER};
use crate::text::lexicon::NEGATION;
use crate::text::terms::stem;
use crate::text::{lower, word_ranges};

#[derive(Debug, Default)]
pub(super) struct Word {
    pub text: String,
    /// The "do", "does" or "did" that carries this verb's tense.
    support: Option<String>,
    pub is_negated: bool,
    pub opens_clause: bool,
    /// It follows an ellipsis, as an afterthought does.
    pub trails: bool,
}

/// Negations and do-support are folded into the word that follows them.
pub(super) fn parse(sentence: &str) -> Vec<Word> {
    let mut parsed = Vec::<Word>::new();
    let mut end = 0;
    // What is known of the next word before it is read.
    let mut next = Word { opens_clause: true, ..Word::default() };
    for range in word_ranges(sentence) {
        let gap = &sentence[end..range.start];
        let is_percentage = sentence[range.end..].starts_with('%');
        let word = lower(&sentence[range.clone()]) + if is_percentage { "%" } else { "" };
        end = range.end;
        // 12,000 and 10^3 are one word each, and neither says 12 or 10.
        let is_inside_number =
            gap.chars().count() == 1 && gap.trim() == gap && word.starts_with(char::is_numeric);
        if let Some(number) = parsed
            .last_mut()
            .filter(|last| is_inside_number && last.text.ends_with(char::is_numeric))
        {
            number.text.extend([gap, &word]);
            continue;
        }
        next.trails |= gap.contains("...") || gap.contains('…');
        next.opens_clause |= gap.contains([',', ';', ':', '—', '(', '"', '“', '.', '!']);
        let (text, negates) = match word.as_str() {
            "cannot" | "can't" => ("can", true),
            "won't" => ("will", true),
            word => word.strip_suffix("n't").map_or((word, false), |verb| (verb, true)),
        };
        match text {
            "do" | "does" | "did" => next.support = Some(text.to_owned()),
            "the" if next.opens_clause => {}
            _ if FILLER.has(text) => {}
            _ if next.is_negated && AFTER_NEGATION.has(text) => {}
            _ if NEGATION.has(text) => next.is_negated = !next.is_negated,
            _ => {
                next.text = [sign(gap, text), text].concat();
                parsed.push(std::mem::take(&mut next));
            }
        }
        next.is_negated ^= negates;
    }
    // "Ilse did not." must keep its negation.
    if next.is_negated || next.support.is_some() {
        parsed.push(next);
    }
    parsed
}

pub(super) fn is_same(a: &Word, b: &Word) -> bool {
    match (a.support.as_deref(), b.support.as_deref()) {
        (None, Some(_)) => is_same(b, a),
        (Some("did"), None) => {
            stem(&a.text) == stem(&b.text) && !b.text.ends_with('s') && !b.text.ends_with("ing")
        }
        (Some("does"), None) => stem(&a.text) == stem(&b.text) && b.text.ends_with('s'),
        (Some(own), Some(other)) if own != other => false,
        _ => a.text == b.text,
    }
}

/// The minus sign, if the gap before a number ends in one.
fn sign(gap: &str, word: &str) -> &'static str {
    let is_signed = gap
        .strip_suffix(['-', '−'])
        .is_some_and(|rest| rest.is_empty() || rest.ends_with([' ', '(']));
    if is_signed && word.starts_with(char::is_numeric) { "-" } else { "" }
}
