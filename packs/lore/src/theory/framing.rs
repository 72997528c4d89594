//! What surrounds a sentence, and keeps it from being the text's own plain statement.

use questline_messages::Words;

use super::cues::{HEDGE, REFUTATION, UNSOUND, lists};
use super::evidence::Evidence;
use crate::text::lexicon::WordList;
use crate::text::sentences::is_unfinished;
use crate::text::{STRUCK_OUT, lower, spaced, words};
use crate::tier::Tier;

pub(crate) fn has(text: &str, list: &WordList) -> bool {
    words(text).any(|word| list.has(&lower(word)))
}

pub(super) fn has_phrase(text: &str, phrases: Words) -> bool {
    let text = spaced(text);
    phrases.all().iter().any(|phrase| text.contains(&spaced(phrase)))
}

/// Whether the sentence quotes someone, and says who.
pub(super) fn is_reported_speech(sentence: &str) -> bool {
    let parts = sentence.split(['"', '“', '”', '«', '»']).map(str::trim);
    // A script's `MARA:` is the passage's speaker, whose word is weighed as such.
    let parts: Vec<_> =
        parts.filter(|part| words(part).next().is_some() && !part.ends_with(':')).collect();
    parts.windows(2).any(|pair| pair[0].ends_with([',', '!', '?', '.']))
}

/// Whether the text around a quote leaves it standing, however the quote was judged.
pub(crate) fn stands(item: &Evidence, quote: &str) -> bool {
    if !item.states_something() {
        return false;
    }
    let Some((before, after)) = item.passage.split_once(quote) else { return true };
    let is_struck = quote.contains(STRUCK_OUT)
        || before.rsplit_once(STRUCK_OUT).is_some_and(|(_, since)| !since.contains(']'));
    let disowns = |line: &str| {
        line.trim_end().ends_with(':') && (has(line, &REFUTATION) || has(line, &UNSOUND))
    };
    let is_disowned = before.lines().chain(item.lead_in.as_deref()).any(disowns);
    let line_before = before.trim_end().lines().last().or(item.lead_in.as_deref());
    let completes_hearsay = line_before
        .is_some_and(|line| is_unfinished(line) && (has(line, &HEDGE) || has(line, &REFUTATION)));
    let is_undone =
        lower(after.trim_start()).starts_with("or so ") || lower(quote).contains("but only in ");
    let is_opinion = item.tier == Tier::Community;
    !(is_struck
        || is_disowned
        || is_undone
        || is_doubted(quote, after)
        || (!is_opinion && (completes_hearsay || is_set_apart(item))))
}

/// Whether a mark such as "(unconfirmed)" stands in the quote or straight after it.
fn is_doubted(quote: &str, after: &str) -> bool {
    let quote = lower(quote);
    let after = lower(after.trim_start());
    let mut marks =
        lists::DOUBTED.all().iter().flat_map(|word| [format!("({word})"), format!("[{word}]")]);
    marks.any(|mark| quote.contains(&mark) || after.starts_with(&mark))
}

/// Whether the passage stands under a heading such as "Speculation", however far above it.
fn is_set_apart(item: &Evidence) -> bool {
    let title = item.title.as_deref().unwrap_or_default();
    let sections = item.location.split_once("section \"").map_or("", |(_, sections)| sections);
    [title, sections].iter().any(|heading| {
        let is_outside_game =
            item.tier == Tier::Canon && has_phrase(heading, lists::NOT_IN_THE_GAME);
        has(heading, &UNSOUND) || is_outside_game
    })
}
