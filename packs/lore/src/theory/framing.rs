//! What surrounds a sentence, and keeps it from being the text's own plain statement.

use super::cues::{HEDGE, REFUTATION, UNSOUND, lists};
use super::evidence::Evidence;
use crate::text::lexicon::WordList;
use crate::text::sentences::is_unfinished;
use crate::text::{STRUCK_OUT, lower, spaced, words};
use crate::tier::Tier;

pub(crate) fn has(text: &str, list: &WordList) -> bool {
    words(text).any(|word| list.has(&lower(word)))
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
        || (!is_opinion && (completes_hearsay || is_set_apart(item))))
}

/// Whether the passage stands under a heading such as "Speculation".
fn is_set_apart(item: &Evidence) -> bool {
    let title = item.title.as_deref().unwrap_or_default();
    let heading = spaced(title);
    let is_outside_game =
        lists::NOT_IN_THE_GAME.all().iter().any(|phrase| heading.contains(&spaced(phrase)));
    has(title, &UNSOUND) || (item.tier == Tier::Canon && is_outside_game)
}
