//! Stances with no model. Shared words prove nothing, so a sentence counts only when one of its clauses
//! is the statement itself, word for word, with or without a negation.

use super::clause::{Word, is_same, parse};
use super::cues::{HEDGE, LINK, OPINION, PARTIAL, PRONOUN, REFUTATION};
use super::evidence::Evidence;
use super::framing::{has, is_reported_speech};
use super::judgement::{Judgement, Method, Stance};
use crate::text::lexicon::PREPOSITION;
use crate::text::sentences::sentences;
use crate::tier::Tier;

fn negations(words: &[Word]) -> Vec<usize> {
    (0..words.len()).filter(|&at| words[at].is_negated).collect()
}

/// The stance of the clause of `sentence` that starts at `at`.
fn clause_stance(claim: &[Word], sentence: &[Word], at: usize, is_opinion: bool) -> Option<Stance> {
    let (before, rest) = sentence.split_at(at);
    let (clause, after) = rest.split_at_checked(claim.len())?;
    if !clause.iter().zip(claim).all(|(a, b)| is_same(a, b)) {
        return None;
    }
    let is_led_in = |word: &Word| {
        (word.opens_clause && matches!(&*word.text, "and" | "but" | "yet" | "so" | "then"))
            || (is_opinion && OPINION.has(&word.text))
    };
    let starts = clause[0].opens_clause || before.last().is_some_and(is_led_in);
    let own = negations(clause);
    let claimed = negations(claim);
    // "Ilse rang the bell at dusk" says that she rang it. "She did not ring it at dusk" does not say that she never did.
    let ends = after.first().is_none_or(|next| {
        next.opens_clause
            || (own.is_empty() && (PREPOSITION.has(&next.text) || LINK.has(&next.text)))
    });
    let is_afterthought = after.first().is_some_and(|next| next.trails);
    let mut outside = before.iter().chain(after);
    let is_hedged =
        outside.any(|word| REFUTATION.has(&word.text) || (!is_opinion && HEDGE.has(&word.text)));
    if !starts || !ends || is_afterthought || is_hedged || !negations(before).is_empty() {
        return None;
    }
    let can_be_denied = !claim.iter().any(|word| PARTIAL.has(&word.text) || HEDGE.has(&word.text));
    match own == claimed {
        true => Some(Stance::For),
        false => (own.len() + claimed.len() == 1 && can_be_denied).then_some(Stance::Against),
    }
}

/// The sentences of a text that take a stance.
fn stances<'t>(claim: &[Word], text: &'t str, is_opinion: bool) -> Vec<(Stance, &'t str)> {
    let all: Vec<_> = sentences(text).into_iter().map(|range| &text[range]).collect();
    let stance = |(number, &sentence): (usize, &&'t str)| {
        let is_asked = sentence.trim_end_matches(['"', '”', '\'', '’', ')']).ends_with('?');
        let is_taken_back = all.get(number + 1).is_some_and(|next| has(next, &REFUTATION));
        let is_reported = is_reported_speech(sentence)
            || all[..number].last().is_some_and(|last| last.ends_with(':') && has(last, &HEDGE));
        if is_asked || is_taken_back || (is_reported && !is_opinion) {
            return None;
        }
        let parsed = parse(sentence);
        Some((
            (0..parsed.len()).find_map(|at| clause_stance(claim, &parsed, at, is_opinion))?,
            sentence,
        ))
    };
    let mut found: Vec<_> = all.iter().enumerate().filter_map(stance).collect();
    found.dedup_by_key(|(stance, _)| *stance);
    found
}

/// A quick test of whether a text may take a stance on the statement.
pub(super) fn finder(statement: &str) -> impl Fn(&str) -> Option<Stance> {
    let claim = parse(statement);
    move |text| {
        if claim.len() < 2 {
            return None;
        }
        stances(&claim, text, false).last().map(|(stance, _)| *stance)
    }
}

pub(crate) fn judge(statement: &str, evidence: &[Evidence]) -> Vec<Judgement> {
    let claim = parse(statement);
    if claim.len() < 2 || PRONOUN.has(&claim[0].text) {
        return Vec::new();
    }
    let mut judgements = Vec::new();
    for (position, item) in evidence.iter().enumerate() {
        let is_opinion = item.tier == Tier::Community;
        let mut add = |stance, quote: &str, plaintext| {
            judgements.push(Judgement {
                plaintext,
                ..Judgement::new(position, stance, quote, Method::Wording)
            });
        };
        for (stance, sentence) in stances(&claim, &item.passage, is_opinion) {
            add(stance, sentence, None);
        }
        for reading in &item.decoded {
            for (stance, _) in stances(&claim, &reading.plaintext, is_opinion) {
                add(stance, &reading.ciphertext, Some(reading.plaintext.clone()));
            }
        }
    }
    judgements
}

#[cfg(test)]
mod tests {
    use super::Stance::{Against, For};
    use super::*;

    fn stance(claim: &str, text: &str) -> Option<Stance> {
        stances(&parse(claim), text, false).first().map(|found| found.0)
    }

    #[test]
    fn a_negation_turns_the_stance() {
        for (claim, text, expected) in [
            ("the Orm fought", "The Orm fought at the ford.", For),
            ("the Orm never fought", "In the end, the Orm fought.", Against),
            ("the Orm did fight", "The Orm didn’t fight.", Against),
            ("Ilse is not a pilot", "Ilse isn't a pilot.", For),
            ("Ilse does keep bees", "Ilse keeps bees.", For),
            ("Lan đã tắt đèn", "Lan không hề tắt đèn.", Against),
        ] {
            assert_eq!(stance(claim, text), Some(expected), "{claim} / {text}");
        }
    }

    #[test]
    fn a_number_is_matched_whole() {
        for text in ["12,000", "12.5", "-12", "12%", "12-15", "12^3", "12/13"] {
            let sentence = format!("The toll was {text}.");
            assert_eq!(stance("the toll was 12", &sentence), None, "{text}");
            assert_eq!(stance(&format!("the toll was {text}"), &sentence), Some(For), "{text}");
        }
    }

    #[test]
    fn shared_words_are_not_a_stance() {
        for text in [
            "Tobin followed Ilse.",
            "Ilse was followed by Tobin.",
            "The brother of Ilse followed Tobin.",
            "Ilse followed Tobin's dog.",
            "Ilse follows Tobin.",
            "Ilse did not follow Tobin to the mill.",
            "Ilse followed Tobin?",
            "If Ilse followed Tobin, we are lost.",
            "According to the gossip, Ilse followed Tobin.",
            "Nobody believes that Ilse followed Tobin.",
            "Ilse followed Tobin. That is a lie, of course.",
            "MARA (lying): Ilse followed Tobin.",
            "A common misconception: Ilse followed Tobin.",
            "\"Ilse followed Tobin!\" shouted the drunk.",
            "The drunk bawled, \"Ilse followed Tobin.\"",
            "Ilse followed Tobin... in the play, at least.",
            "Ilse did not follow Tobin… at first.",
            "In the beta, Ilse followed Tobin.",
        ] {
            assert_eq!(stance("Ilse followed Tobin", text), None, "{text}");
        }
        assert_eq!(stance("some Orm fought", "Some Orm did not fight."), None);
    }
}
