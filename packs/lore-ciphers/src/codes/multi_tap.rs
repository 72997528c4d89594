//! Multi-tap on a phone's keypad: a key is pressed once for each place of the letter on it.

use super::gaps::{self, Gap};

/// By digit. Zero is the space, and 1 has no letters.
const KEYS: [&[u8]; 10] =
    [b" ", b"", b"ABC", b"DEF", b"GHI", b"JKL", b"MNO", b"PQRS", b"TUV", b"WXYZ"];
/// A language takes about 2.1 presses a letter, and digits that are not multi-tap about 1.1.
const MIN_PRESSES_A_LETTER: f32 = 1.4;

pub(crate) fn decode(text: &str) -> Option<String> {
    let mut letters = Vec::new();
    let mut all_presses = 0;
    for (digits, gap) in gaps::runs(text, |c| c.is_ascii_digit())? {
        all_presses += digits.len();
        for same_key in digits.as_bytes().chunk_by(|a, b| a == b) {
            let key = KEYS[usize::from(same_key[0] - b'0')];
            if key.is_empty() {
                return None;
            }
            // More presses than the key has letters must be several letters, typed with no gap.
            for presses in same_key.chunks(key.len()) {
                letters.push((char::from(key[presses.len() - 1]), Gap::default()));
            }
        }
        letters.last_mut()?.1 = gap;
    }
    if (all_presses as f32) < MIN_PRESSES_A_LETTER * letters.len() as f32 {
        return None;
    }
    // Where zero marks the words, a gap only parts two letters on one key.
    if letters.iter().any(|&(letter, _)| letter == ' ') {
        letters.iter_mut().for_each(|(_, gap)| *gap = Gap::default());
    }
    gaps::joined(&letters)
}
