//! Ciphers in which each letter's alphabet depends on its place and on a key.

use crate::letters::GAP;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Tableau {
    Vigenere,
    /// The key's letter less the plain one.
    Beaufort,
    /// Vigenère, in which the key is followed by the message itself.
    Autokey,
    /// Thirteen alphabets, each of which swaps the letters A to M with N to Z.
    Porta,
    /// Vigenère, in which the shift also grows by one at each letter.
    Trithemius,
}

impl Tableau {
    /// The key letters that differ in their effect.
    pub(crate) fn key_letters(self) -> impl Iterator<Item = u8> {
        (0..26).step_by(if self == Self::Porta { 2 } else { 1 })
    }

    /// A function that deciphers a text's letters, when it is given them in order.
    pub(crate) fn decipherer(self, key: &[u8]) -> impl FnMut(u8) -> u8 {
        let mut key_letters = key.iter().copied().cycle();
        let mut message = Vec::new();
        let mut progress = 0;
        move |letter| {
            let key_letter = key_letters.next().unwrap_or(0);
            match self {
                Self::Vigenere => unshifted(letter, key_letter),
                Self::Beaufort => unshifted(key_letter, letter),
                Self::Autokey => {
                    let earlier =
                        message.len().checked_sub(key.len()).and_then(|at| message.get(at));
                    let plain = unshifted(letter, earlier.copied().unwrap_or(key_letter));
                    message.push(plain);
                    plain
                }
                Self::Porta if letter < 13 => 13 + (letter + key_letter / 2) % 13,
                Self::Porta => (letter - key_letter / 2) % 13,
                Self::Trithemius => {
                    let plain = unshifted(unshifted(letter, key_letter), progress);
                    progress = (progress + 1) % 26;
                    plain
                }
            }
        }
    }

    /// Deciphers symbols. The key advances on letters only.
    pub(crate) fn deciphered(self, symbols: &[u8], key: &[u8]) -> impl Iterator<Item = u8> {
        let mut decipher = self.decipherer(key);
        symbols.iter().map(move |&symbol| if symbol < GAP { decipher(symbol) } else { symbol })
    }
}

pub(crate) fn unshifted(letter: u8, shift: u8) -> u8 {
    if letter >= shift { letter - shift } else { letter + 26 - shift }
}
