//! Reading short English and Vietnamese text, with or without diacritics.

use crate::Language;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Common Vietnamese syllables that are not English words, without diacritics.
const VIETNAMESE: &str = "bao bang bi cac cach cai cao cau cho choi chat chu chua co cua cong cuoc danh dau de den diem \
    dinh doi dong duoc dung gi gia giai giao gian giua ghep hay hang he hien hoi huong ket khi khoan khong kiem ky la \
    lam lan lau lech lieu luong mot muc nang nao nay ngoai nguoi nhieu nhu nhung phan phat phu qua ra rui sanh sao sach tai \
    thich thoi thong tich toi tot tra tran tro trong truyen tu tuyen uu va ve viec voi xem xep";
const ENGLISH: &str = "a about and are analyse analyze audit be by can check compare do does explain fair for game \
    how i in is it match matches my of on or our player players queue rating review risk risks should system that \
    the this to we what which who why with";

/// The words of `text`, in lower case and without diacritics.
pub fn words(text: &str) -> Vec<String> {
    let plain = text
        .to_lowercase()
        .replace('đ', "d")
        .nfd()
        .filter(|&mark| !is_combining_mark(mark))
        .collect::<String>();
    plain
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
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

/// English, unless the text has more Vietnamese words than English ones. Game names and jargon count for neither.
pub fn detect(text: &str) -> Language {
    let is_in = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    let words = words(text);
    let count = |list| words.iter().filter(|word| is_in(list, word)).count();
    // These letters are Vietnamese alone, unlike the é of Pokémon.
    let is_telling =
        |letter: char| matches!(letter, 'ă' | 'đ' | 'ơ' | 'ư' | '\u{1ea0}'..='\u{1ef9}');
    let lower = text.to_lowercase();
    let marked = lower.split_whitespace().filter(|word| word.nfc().any(is_telling)).count();
    let vietnamese = count(VIETNAMESE).max(marked);
    let is_enough = marked > 0 || vietnamese > 1;
    if is_enough && vietnamese > count(ENGLISH) { Language::Vi } else { Language::En }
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
