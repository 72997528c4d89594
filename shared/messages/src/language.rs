//! Reads short text in any of the languages, with or without diacritics.

use std::collections::HashSet;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::codes::Language;

crate::messages!(mod text = "language");

/// In the order of [`Language::ALL`].
static COMMON_WORDS: LazyLock<Vec<HashSet<&str>>> = LazyLock::new(|| {
    let of_language =
        |language: &Language| text::COMMON_WORDS.of(*language).iter().copied().collect();
    Language::ALL.iter().map(of_language).collect()
});

/// The language's name, for a prompt.
pub fn name_in_english(language: Language) -> &'static str {
    text::NAME_IN_ENGLISH.get(language)
}

/// The text in Unicode's NFC. A keyboard may type a Vietnamese letter as one character or as several.
pub fn composed(text: &str) -> String {
    text.nfc().collect()
}

/// The words of `text`, in lower case and without diacritics.
pub fn words(text: &str) -> Vec<String> {
    let mut plain = text.to_lowercase();
    if !plain.is_ascii() {
        // The letter d with a stroke has no decomposition in Unicode.
        plain =
            plain.replace('\u{111}', "d").nfd().filter(|&mark| !is_combining_mark(mark)).collect();
    }
    let words = plain.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Whether `words` hold `phrase` as whole words, allowing an English plural.
pub fn mentions(words: &[String], phrase: &str) -> bool {
    let is_form_of = |word: &String, wanted: &str| match word.strip_prefix(wanted) {
        Some(ending) => ending.is_empty() || (wanted.len() > 3 && matches!(ending, "s" | "es")),
        None => false,
    };
    (0..words.len()).any(|start| {
        let mut rest = words[start..].iter();
        phrase
            .split([' ', '-'])
            .all(|wanted| rest.next().is_some_and(|word| is_form_of(word, wanted)))
    })
}

/// English, unless the text has more words of another language. Game names and jargon count for none.
pub fn detect(text: &str) -> Language {
    recognise(text).unwrap_or_default()
}

/// As [`detect`], but `None` when no word tells the language.
pub fn recognise(written: &str) -> Option<Language> {
    let words = words(written);
    let mut best = None;
    let mut best_count = 0;
    for (&language, common_words) in Language::ALL.iter().zip(&*COMMON_WORDS) {
        let common = words.iter().filter(|word| common_words.contains(word.as_str())).count();
        let marked = count_with_own_letters(written, language);
        // One short word of another language may be a name or an abbreviation.
        let is_enough = language == Language::En || marked > 0 || common > 1;
        let count = common.max(marked);
        if is_enough && count > best_count {
            best = Some(language);
            best_count = count;
        }
    }
    best
}

fn count_with_own_letters(written: &str, language: Language) -> usize {
    let own_letters = text::OWN_LETTERS.get(language);
    if own_letters.is_empty() || written.is_ascii() {
        return 0;
    }
    let is_own = |letter: char| !letter.is_ascii() && own_letters.contains(letter);
    written.to_lowercase().split_whitespace().filter(|word| word.nfc().any(is_own)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_the_languages_apart() {
        let vietnamese = [
            "Phân tích hệ thống ghép trận của LoL",
            "phan tich he thong ghep tran cua LoL",
            "So sanh Elo va Glicko-2",
            "Có smurf không?",
            "rủi ro",
            "Có bao nhiêu smurf?",
            "Co smurf khong?",
            "matchmaking cua game nay co tot khong",
        ];
        let english = [
            "Is Pokémon Unite's matchmaking fair?",
            "Audit Liên Quân for smurfs",
            "smurfs",
            "LAN ladder",
            "",
        ];
        vietnamese.iter().for_each(|text| assert_eq!(detect(text), Language::Vi, "{text}"));
        english.iter().for_each(|text| assert_eq!(detect(text), Language::En, "{text}"));
    }

    #[test]
    fn phrases_match_whole_words_in_any_spelling() {
        assert!(mentions(&words("Thời gian ĐỢI, hàng chờ"), "thoi gian doi"));
        assert!(mentions(&words("Any smurfs?"), "smurf"));
        assert!(!mentions(&words("a brisk developer"), "risk"));
        assert!(!mentions(&words("a brisk developer"), "elo"));
    }
}
