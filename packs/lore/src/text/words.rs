//! Words, and one spelling of them for comparisons.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The byte ranges of the words. An inner apostrophe is part of its word, and an ideograph is a word by itself.
pub(crate) fn word_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_ideograph = |letter| matches!(letter, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}');
    let continues = move |letter: char| {
        letter.is_ascii_alphanumeric()
            || (!letter.is_ascii()
                && !is_ideograph(letter)
                && (letter.is_alphanumeric() || is_combining_mark(letter)))
    };
    let mut letters = text.char_indices();
    std::iter::from_fn(move || {
        let (start, first) = letters.find(|(_, letter)| letter.is_alphanumeric())?;
        while !is_ideograph(first) {
            let mut ahead = letters.clone();
            match ahead.next() {
                Some((_, letter)) if continues(letter) => {}
                Some((_, '\'' | '’')) if ahead.next().is_some_and(|next| continues(next.1)) => {}
                _ => break,
            }
            letters = ahead;
        }
        Some(start..letters.offset())
    })
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    word_ranges(text).map(|range| &text[range])
}

/// One spelling for comparisons: lower case, composed, with a plain apostrophe.
pub(crate) fn lower(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    word.to_lowercase().replace('’', "'").nfc().collect()
}

/// The words in lower case, each between spaces, so that `contains` finds whole phrases.
pub(crate) fn spaced(text: &str) -> String {
    words(text).fold(" ".to_owned(), |all, word| all + &lower(word) + " ")
}

/// Opens text that its author struck out. A closing bracket ends it.
pub(crate) const STRUCK_OUT: &str = "[struck out: ";

/// Whether any of these bytes of a text were struck out.
pub(crate) fn is_struck_out(text: &str, bytes: &Range<usize>) -> bool {
    let mut strokes = text.match_indices(STRUCK_OUT).map(|(start, _)| start);
    strokes.any(|start| {
        start < bytes.end && text[start..].find(']').is_none_or(|end| start + end > bytes.start)
    })
}

/// Stands for what a game fills in while it runs, such as the player's name.
pub(crate) const SLOT: &str = "[…]";

/// Whether a quote stands in the text letter for letter.
pub(crate) fn is_verbatim(quote: &str, text: &str) -> bool {
    !quote.trim().is_empty() && text.contains(quote)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_keep_their_apostrophes_and_marks() {
        let found: Vec<_> = words("'Esta'a didn’t go,' Vie\u{323}\u{302}t 灯台 x2").collect();
        assert_eq!(found, ["Esta'a", "didn’t", "go", "Vie\u{323}\u{302}t", "灯", "台", "x2"]);
    }

    #[test]
    fn a_quote_is_verbatim_only_letter_for_letter() {
        let text = "The lamp  went dark.";
        assert!(is_verbatim("lamp  went", text));
        assert!(["lamp went", "the lamp", "", " "].iter().all(|quote| !is_verbatim(quote, text)));
    }
}
