//! Sentences, as byte ranges, so that whatever is cut from a passage is verbatim.

use std::ops::Range;

use super::lexicon::{WordList, lists};
use super::words::SLOT;
use super::words::words;

/// A longer run without a full stop is cut at a space.
pub(crate) const LONGEST_SENTENCE: usize = 600;

static ABBREVIATION: WordList = WordList::new(lists::ABBREVIATION);

static OPENS_CLAUSE: WordList = WordList::new(lists::OPENS_CLAUSE);

pub(crate) fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut start = 0;
    loop {
        start = text.len() - text[start..].trim_start().len();
        if start == text.len() {
            return found;
        }
        let sentence = text[start..start + first_length(&text[start..])].trim_end();
        found.push(start..start + sentence.len());
        start += sentence.len();
    }
}

fn first_length(text: &str) -> usize {
    let mut last_space = None;
    for (at, letter) in text.char_indices() {
        if at > LONGEST_SENTENCE {
            return last_space.unwrap_or(at);
        }
        if letter.is_whitespace() {
            if ends_sentence(&text[..at], letter, text[at..].trim_start()) {
                return at;
            }
            last_space = Some(at);
        }
    }
    text.len()
}

fn ends_sentence(before: &str, space: char, after: &str) -> bool {
    // A line that goes on in lower case was only wrapped.
    if after.starts_with(char::is_lowercase) || (before.ends_with(SLOT) && space != '\n') {
        return false;
    }
    let closed = before.trim_end_matches(['"', '\'', '”', '’', ')', ']']);
    let is_short_form = closed.strip_suffix('.').is_some_and(|rest| {
        let word = rest.rsplit(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
        ABBREVIATION.has(word)
            || (word.len() == 1 && word != "I" && word.starts_with(char::is_uppercase))
    });
    space == '\n' || (closed.ends_with(['.', '!', '?', '…']) && !is_short_form)
}

/// Whether a line leaves its sentence for the next to end.
pub(crate) fn is_unfinished(line: &str) -> bool {
    let line = line.trim_end();
    line.ends_with([':', ',', '…', '—'])
        || line.ends_with("...")
        || (line.ends_with(char::is_lowercase)
            && words(line).last().is_some_and(|word| OPENS_CLAUSE.has(word)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn titles_speech_and_wrapped_lines_stay_whole() {
        let text = "Dr. Vale left. \"Why?\" she asked. It was\nlate.\nBorn: 412";
        let found: Vec<_> = sentences(text).into_iter().map(|range| &text[range]).collect();
        assert_eq!(found, ["Dr. Vale left.", "\"Why?\" she asked.", "It was\nlate.", "Born: 412"]);
    }

    proptest! {
        #[test]
        fn nothing_but_spaces_is_lost(text in "[aĐ.?\" \n\u{a0}]{0,40}[aĐ]{0,900}") {
            let joined: String = sentences(&text).into_iter().map(|range| &text[range]).collect();
            let solid = |text: &str| text.split_whitespace().collect::<String>();
            prop_assert_eq!(solid(&joined), solid(&text));
        }
    }
}
