//! Bacon's cipher: five signs of two kinds make a letter.

use super::gaps::{self, Gap};

/// Bacon's own alphabet has one code for I and J, and one for U and V.
const OLD_ALPHABET: &[u8] = b"ABCDEFGHIKLMNOPQRSTUWXYZ";
const FULL_ALPHABET: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Bacon {
    pub(crate) has_26_letters: bool,
    /// Whether the sign that sorts first, or the small letter, stands for B.
    pub(crate) is_swapped: bool,
    /// Whether the signs are the small and capital letters of an ordinary text.
    pub(crate) is_in_case: bool,
}

impl Bacon {
    /// Both alphabets, with the signs either way round.
    pub(crate) fn variants(is_in_case: bool) -> [Self; 4] {
        [(false, false), (true, false), (false, true), (true, true)]
            .map(|(has_26_letters, is_swapped)| Self { has_26_letters, is_swapped, is_in_case })
    }

    pub(crate) fn key(self) -> String {
        let mut key = String::from(if self.has_26_letters { "26" } else { "24" });
        if self.is_swapped {
            key.push_str(",swapped");
        }
        if self.is_in_case {
            key.push_str(",case");
        }
        key
    }

    pub(crate) fn decode(self, text: &str) -> Option<String> {
        let bits = if self.is_in_case { bits_in_case(text) } else { bits_in_signs(text)? };
        let alphabet = if self.has_26_letters { FULL_ALPHABET } else { OLD_ALPHABET };
        let mut letters = Vec::new();
        for group in bits.chunks_exact(5) {
            let add_bit =
                |place, &(bit, _): &(bool, Gap)| 2 * place + usize::from(bit != self.is_swapped);
            let place = group.iter().fold(0, add_bit);
            letters.push((char::from(*alphabet.get(place)?), group[4].1));
        }
        let plain = gaps::joined(&letters)?;
        if !self.is_in_case {
            return Some(plain);
        }
        // A covering text that outlasts the message reads as a row of As.
        Some(if plain.ends_with("AA") { plain.trim_end_matches('A').to_owned() } else { plain })
    }
}

fn bits_in_case(text: &str) -> Vec<(bool, Gap)> {
    let letters = text.chars().filter(|c| c.is_alphabetic());
    letters.map(|letter| (letter.is_uppercase(), Gap::default())).collect()
}

fn bits_in_signs(text: &str) -> Option<Vec<(bool, Gap)>> {
    let is_sign = |c: char| !c.is_whitespace() && !"/|,".contains(c);
    let first = text.chars().filter(|&c| is_sign(c)).map(|c| c.to_ascii_lowercase()).min()?;
    let mut second = None;
    let mut bits = Vec::new();
    for (place, (sign, gap)) in gaps::signs(text, is_sign)?.into_iter().enumerate() {
        let sign = sign.to_ascii_lowercase();
        let is_third_sign = sign != first && *second.get_or_insert(sign) != sign;
        let splits_a_letter = gap != Gap::default() && place % 5 != 4;
        if is_third_sign || splits_a_letter {
            return None;
        }
        bits.push((sign != first, gap));
    }
    (second.is_some() && bits.len().is_multiple_of(5)).then_some(bits)
}
