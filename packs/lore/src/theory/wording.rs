//! Stances with no model. Shared words prove nothing, so a sentence counts only when one of its clauses
//! is the statement itself, word for word, with or without a negation.

use super::evidence::Evidence;
use super::hypothesis::{Judgement, Method, Stance};
use crate::text::lexicon::{Class, NEGATION, PREPOSITION};
use crate::text::sentences::sentences;
use crate::text::terms::stem;
use crate::text::{STRUCK_OUT, lower, word_ranges, words};
use crate::tier::Tier;

/// Beside a clause, these mean that the sentence does not assert it.
static HEDGE: Class = Class::new(
    "if unless until whether either or neither nor except perhaps maybe possibly probably supposedly allegedly \
    apparently reportedly suppose imagine wish hope hoped dream dreamed dreamt pretend pretended say says said claim \
    claims claimed insist insists insisted think thinks thought believe believes believed according officially \
    theory rumor rumour rumors rumours gossip legend legends myth story stories tale tales would might doubt \
    nếu đồn nghe hình liệu tưởng nói",
);
/// In the same sentence or the next, these take it back.
static REFUTATION: Class = Class::new(
    "lie lies lied false untrue wrong nonsense denied denies joke joking kidding dối sai bịa",
);
/// "Some did" and "some did not" are both true.
static PARTIAL: Class =
    Class::new("some many few several sometimes often someone something vài nhiều");
static PRONOUN: Class = Class::new("he she it they this that");
static LINK: Class = Class::new("and but yet so then because while when và nhưng vì rồi");
/// After these, a fan states a view.
static OPINION: Class = Class::new("think believe bet sure convinced that rằng");

#[derive(Debug)]
struct Word {
    text: String,
    /// The "do", "does" or "did" that carries this verb's tense.
    support: Option<String>,
    is_negated: bool,
    opens_clause: bool,
}

/// Negations and do-support are folded into the word that follows them.
fn parse(sentence: &str) -> Vec<Word> {
    let (mut parsed, mut end) = (Vec::<Word>::new(), 0);
    let (mut support, mut is_negated, mut opens_clause) = (None, false, true);
    for range in word_ranges(sentence) {
        let gap = &sentence[end..range.start];
        opens_clause |= gap.contains([',', ';', ':', '—', '(', '"', '“', '.', '!']);
        end = range.end;
        let word = lower(&sentence[range]);
        let (text, negates) = match word.as_str() {
            "cannot" | "can't" => ("can", true),
            "won't" => ("will", true),
            word => word.strip_suffix("n't").map_or((word, false), |verb| (verb, true)),
        };
        match text {
            "do" | "does" | "did" => support = Some(text.to_owned()),
            "the" if opens_clause => {}
            "ever" | "đã" | "từng" => {}
            "hề" | "bao" | "giờ" | "phải" if is_negated => {}
            _ if NEGATION.has(text) => is_negated = !is_negated,
            _ => {
                parsed.push(Word {
                    text: text.to_owned(),
                    support: support.take(),
                    is_negated,
                    opens_clause,
                });
                (is_negated, opens_clause) = (false, false);
            }
        }
        is_negated ^= negates;
    }
    // "Ilse did not." must keep its negation.
    if is_negated || support.is_some() {
        parsed.push(Word { text: String::new(), support, is_negated, opens_clause });
    }
    parsed
}

fn is_same(a: &Word, b: &Word) -> bool {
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
    let (own, claimed) = (negations(clause), negations(claim));
    // "Ilse rang the bell at dusk" says that she rang it. "She did not ring it at dusk" does not say that she never did.
    let ends = after.first().is_none_or(|next| {
        next.opens_clause
            || (own.is_empty() && (PREPOSITION.has(&next.text) || LINK.has(&next.text)))
    });
    let mut outside = before.iter().chain(after);
    let is_hedged =
        outside.any(|word| REFUTATION.has(&word.text) || (!is_opinion && HEDGE.has(&word.text)));
    if !starts || !ends || is_hedged || !negations(before).is_empty() {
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
    let has = |sentence: &str, class: &Class| words(sentence).any(|word| class.has(&lower(word)));
    let stance = |(number, &sentence): (usize, &&'t str)| {
        let is_asked = sentence.trim_end_matches(['"', '”', '\'', '’', ')']).ends_with('?');
        let is_taken_back = all.get(number + 1).is_some_and(|next| has(next, &REFUTATION));
        let is_reported =
            all[..number].last().is_some_and(|last| last.ends_with(':') && has(last, &HEDGE));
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

/// Whether the text around a quote leaves it standing, however the quote was judged.
pub(super) fn stands(item: &Evidence, quote: &str) -> bool {
    static UNSOUND: Class =
        Class::new("theory theories rumor rumors rumour rumours speculation misconceptions");
    let Some((before, after)) = item.passage.split_once(quote) else { return true };
    let has = |text: &str, class: &Class| words(text).any(|word| class.has(&lower(word)));
    let is_struck = quote.contains(STRUCK_OUT)
        || before.rsplit_once(STRUCK_OUT).is_some_and(|(_, since)| !since.contains(']'));
    let is_lead_in = |line: &str| {
        line.trim_end().ends_with(':') && (has(line, &REFUTATION) || has(line, &UNSOUND))
    };
    let is_undone =
        lower(after.trim_start()).starts_with("or so ") || lower(quote).contains("but only in ");
    let is_under_heading = item.tier != Tier::Community
        && item.title.as_deref().is_some_and(|title| has(title, &UNSOUND));
    !(is_struck || before.lines().any(is_lead_in) || is_undone || is_under_heading)
}

pub(super) fn judge(statement: &str, evidence: &[Evidence]) -> Vec<Judgement> {
    let claim = parse(statement);
    if claim.len() < 2 || PRONOUN.has(&claim[0].text) {
        return Vec::new();
    }
    let mut judgements = Vec::new();
    for (position, item) in evidence.iter().enumerate() {
        let is_opinion = item.tier == Tier::Community;
        let mut add = |stance, quote: &str, plaintext| {
            let quote = quote.to_owned();
            judgements.push(Judgement {
                evidence: position,
                stance,
                quote,
                plaintext,
                method: Method::Wording,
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
        ] {
            assert_eq!(stance("Ilse followed Tobin", text), None, "{text}");
        }
        assert_eq!(stance("some Orm fought", "Some Orm did not fight."), None);
    }
}
