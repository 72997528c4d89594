//! Whether words can be said aloud, as invented names and foreign words can, and ciphertext cannot.

use crate::letters::{FIXED, GAP, Letters, words};

/// The chance of a vowel next, after no consonant, one, two, three, and four or more.
const VOWEL_AFTER: [f32; 5] = [0.22, 0.62, 0.7, 0.75, 0.8];
const VOWELS_BY_CHANCE: f32 = 6.0 / 26.0;
/// The cost of a word of several letters with no vowel.
const NO_VOWEL_BITS: f32 = 4.0;

fn is_vowel(symbol: u8) -> bool {
    b"aeiouy".contains(&(b'a' + symbol % FIXED))
}

/// The bits by which vowels and consonants take turns better than in random letters.
pub(crate) fn gain_over_noise(text: &Letters) -> f32 {
    gain(text, VOWELS_BY_CHANCE)
}

/// The same, against the text's own letters in any order, which a transposition would give.
pub(crate) fn gain_over_shuffle(text: &Letters) -> f32 {
    let letters = || text.symbols.iter().filter(|&&symbol| symbol != GAP);
    let vowels = letters().filter(|&&symbol| is_vowel(symbol)).count();
    gain(text, (vowels as f32 + 0.5) / (letters().count() as f32 + 1.0))
}

fn gain(text: &Letters, vowel_share: f32) -> f32 {
    let mut gain = 0.0;
    for word in words(&text.symbols) {
        let mut consonants = 0;
        for &symbol in word {
            let chance = VOWEL_AFTER[consonants.min(VOWEL_AFTER.len() - 1)];
            if is_vowel(symbol) {
                gain += (chance / vowel_share).log2();
                consonants = 0;
            } else {
                gain += ((1.0 - chance) / (1.0 - vowel_share)).log2();
                consonants += 1;
            }
        }
        if consonants == word.len() && word.len() > 1 {
            gain -= NO_VOWEL_BITS;
        }
    }
    gain
}
