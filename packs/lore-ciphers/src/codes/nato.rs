//! The NATO spelling alphabet.

use super::gaps;

/// Each character, and the ways that its word is spelt.
#[rustfmt::skip]
const WORDS: [(char, &[&str]); 39] = [
    ('A', &["alfa", "alpha"]), ('B', &["bravo"]), ('C', &["charlie"]), ('D', &["delta"]),
    ('E', &["echo"]), ('F', &["foxtrot"]), ('G', &["golf"]), ('H', &["hotel"]), ('I', &["india"]),
    ('J', &["juliett", "juliet", "juliette"]), ('K', &["kilo"]), ('L', &["lima"]), ('M', &["mike"]),
    ('N', &["november"]), ('O', &["oscar"]), ('P', &["papa"]), ('Q', &["quebec"]), ('R', &["romeo"]),
    ('S', &["sierra"]), ('T', &["tango"]), ('U', &["uniform"]), ('V', &["victor"]),
    ('W', &["whiskey", "whisky"]), ('X', &["xray"]), ('Y', &["yankee"]), ('Z', &["zulu"]),
    ('0', &["zero"]), ('1', &["one"]), ('2', &["two"]), ('3', &["three", "tree"]),
    ('4', &["four", "fower"]), ('5', &["five", "fife"]), ('6', &["six"]), ('7', &["seven"]),
    ('8', &["eight"]), ('9', &["nine", "niner"]),
    ('.', &["stop"]), ('-', &["dash"]), (' ', &["space", "break"]),
];

/// Whether a token begins with the word for a letter. It allocates nothing, as the scan asks it of every token.
pub(crate) fn starts_with_word(token: &str) -> bool {
    let first = token.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let mut spellings = WORDS[..26].iter().flat_map(|(_, spellings)| *spellings);
    token.eq_ignore_ascii_case("x-ray") || spellings.any(|word| word.eq_ignore_ascii_case(first))
}

pub(crate) fn decode(text: &str) -> Option<String> {
    let text = text.to_lowercase().replace("x-ray", "xray").replace("x ray", "xray");
    let mut letters = Vec::new();
    for (word, gap) in gaps::runs(&text, char::is_alphanumeric)? {
        if word.bytes().all(|byte| byte.is_ascii_digit()) {
            letters.extend(word.chars().map(|digit| (digit, gap)));
        } else {
            let (letter, _) = WORDS.iter().find(|(_, spellings)| spellings.contains(&word))?;
            letters.push((*letter, gap));
        }
    }
    gaps::joined(&letters)
}
