//! Finds a quote in its passage, and the sentences around it.

use std::ops::Range;

/// A longer sentence beside a quote is left to the whole passage.
const MOST_CONTEXT_BYTES: usize = 280;
const STOPS: [char; 8] = ['.', '!', '?', '…', '\n', '。', '！', '？'];

/// The bytes of `text` that `quote` was taken from.
///
/// The same words may also stand inside a longer word, in a sentence that denies them, or in a bracketed aside,
/// which is how a corpus keeps struck-out text.
/// So the occurrence that best stands on its own is taken, and of equals the first.
pub fn locate(quote: &str, text: &str) -> Option<Range<usize>> {
    let faults = |place: &Range<usize>| {
        let (before, after) = (&text[..place.start], &text[place.end..]);
        let splits_word =
            before.ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric);
        let is_aside = before.rfind('[') > before.rfind(']');
        let starts_sentence = before.trim_end_matches([' ', '\t', '"', '”', '“', ']']);
        let starts_sentence = starts_sentence.is_empty() || starts_sentence.ends_with(STOPS);
        let ends_sentence = quote.ends_with(STOPS) || after.is_empty() || after.starts_with(STOPS);
        (splits_word, is_aside, !starts_sentence, !ends_sentence)
    };
    let starts = text.match_indices(quote).filter(|_| !quote.is_empty());
    starts.map(|(start, _)| start..start + quote.len()).min_by_key(faults)
}

/// The quote with whole sentences on each side, since half of one could say the opposite of the whole.
pub(crate) fn context(text: &str, quote: &Range<usize>) -> Range<usize> {
    let is_break = |&(at, stop): &(usize, &str)| {
        stop == "\n" || !stop.is_ascii() || text[at + 1..].starts_with(char::is_whitespace)
    };
    let inner = text.match_indices(STOPS).filter(is_break).map(|(at, stop)| at + stop.len());
    let breaks: Vec<usize> = [0].into_iter().chain(inner).chain([text.len()]).collect();
    let near = quote.start.saturating_sub(MOST_CONTEXT_BYTES)..=quote.end + MOST_CONTEXT_BYTES;
    let mut within = breaks.into_iter().filter(|at| near.contains(at));
    let start = within.clone().next().map_or(quote.start, |at| at.min(quote.start));
    let end = within.next_back().map_or(quote.end, |at| at.max(quote.end));
    let start =
        start + (text[start..quote.start].len() - text[start..quote.start].trim_start().len());
    start..end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_occurrence_that_stands_on_its_own_is_taken() {
        for (quote, marked) in [
            ("Odo lit it.", "Nobody thinks Odo lit it. <Odo lit it.> So."),
            ("Odo lit it.", "[struck out: No. Odo lit it.] <Odo lit it.>"),
            ("Ann", "Annex first, then <Ann> came."),
            ("Odo left", "Odo left nothing. <Odo left>."),
            ("Đèn tắt.", "<Đèn tắt.> Đèn tắt."),
        ] {
            let mut text = marked.replace(['<', '>'], "");
            let place = locate(quote, &text).unwrap();
            text.replace_range(place, &format!("<{quote}>"));
            assert_eq!(text, marked);
        }
        assert_eq!([locate("", "a"), locate("b", "a")], [None, None]);
    }

    #[test]
    fn context_is_whole_sentences() {
        let long = "word ".repeat(80);
        let text =
            format!("No {long}end. Rain fell. The bell rang. It was 3.5 long. Then {long}end.");
        let shown = context(&text, &locate("The bell rang.", &text).unwrap());
        assert_eq!(&text[shown], "Rain fell. The bell rang. It was 3.5 long.");
    }
}
