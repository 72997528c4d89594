//! The ciphers, and how to remove one whose key is known.

use crate::api::Error;
use crate::bytes::Encoding;
use crate::letters::{Alphabet, spelled};
use crate::transposition::Transposition;
use crate::{a1z26, morse};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Cipher {
    Caesar,
    Atbash,
    Affine,
    Substitution,
    Vigenere,
    Reverse,
    RailFence,
    Morse,
    A1z26,
    Bytes(Encoding),
}

/// Each cipher's name, then its other spellings.
const NAMES: [(Cipher, &[&str]); 15] = [
    (Cipher::Caesar, &["caesar", "shift", "rot", "rot13"]),
    (Cipher::Atbash, &["atbash"]),
    (Cipher::Affine, &["affine"]),
    (Cipher::Substitution, &["substitution", "simplesubstitution"]),
    (Cipher::Vigenere, &["vigenere", "vigenère"]),
    (Cipher::Reverse, &["reverse", "reversed"]),
    (Cipher::RailFence, &["railfence", "zigzag"]),
    (Cipher::Morse, &["morse"]),
    (Cipher::A1z26, &["a1z26"]),
    (Cipher::Bytes(Encoding::Base64), &["base64"]),
    (Cipher::Bytes(Encoding::Base32), &["base32"]),
    (Cipher::Bytes(Encoding::Binary), &["binary"]),
    (Cipher::Bytes(Encoding::Hex), &["hex", "hexadecimal", "base16"]),
    (Cipher::Bytes(Encoding::Octal), &["octal"]),
    (Cipher::Bytes(Encoding::Decimal), &["decimal", "ascii"]),
];

impl Cipher {
    /// `None` for `auto`.
    pub(crate) fn named(name: &str) -> Result<Option<Self>, Error> {
        let spelling = name.to_lowercase().replace([' ', '-', '_'], "");
        match NAMES.iter().find(|(_, names)| names.contains(&spelling.as_str())) {
            Some((cipher, _)) => Ok(Some(*cipher)),
            None if spelling.is_empty() || spelling == "auto" => Ok(None),
            None => Err(Error::UnknownCipher {
                name: name.chars().take(40).collect(),
                known: NAMES.map(|(_, names)| names[0]).join(", "),
            }),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        NAMES.iter().find(|(cipher, _)| *cipher == self).map_or("", |(_, names)| names[0])
    }

    pub(crate) fn has_key(self) -> bool {
        use Cipher::*;
        matches!(self, Caesar | Affine | Substitution | Vigenere | RailFence)
    }

    /// Whether `other` is this cipher, or a special case of it.
    pub(crate) fn includes(self, other: Self) -> bool {
        use Cipher::*;
        self == other
            || matches!(
                (self, other),
                (Affine | Substitution, Caesar | Atbash | Affine) | (Vigenere, Caesar)
            )
    }
}

/// A cipher with its key.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Layer {
    /// Enciphers `x` as `a * x + b`. Caesar and Atbash are special cases.
    Affine {
        a: u8,
        b: u8,
    },
    Substitution(Alphabet),
    /// The shifts, which advance on letters only.
    Vigenere(Vec<u8>),
    Transposition(Transposition),
    Morse,
    A1z26,
    Bytes(Encoding),
}

impl Layer {
    pub(crate) const ATBASH: Self = Self::Affine { a: 25, b: 25 };
    pub(crate) const REVERSE: Self = Self::Transposition(Transposition::Reverse);

    pub(crate) fn encodings() -> impl Iterator<Item = Self> {
        Encoding::ALL.map(Self::Bytes).into_iter().chain([Self::Morse, Self::A1z26])
    }

    pub(crate) fn cipher(&self) -> Cipher {
        match self {
            Self::Affine { a: 1, .. } => Cipher::Caesar,
            Self::Affine { a: 25, b: 25 } => Cipher::Atbash,
            Self::Affine { .. } => Cipher::Affine,
            Self::Substitution(_) => Cipher::Substitution,
            Self::Vigenere(_) => Cipher::Vigenere,
            Self::Transposition(Transposition::RailFence { .. }) => Cipher::RailFence,
            Self::Transposition(_) => Cipher::Reverse,
            Self::Morse => Cipher::Morse,
            Self::A1z26 => Cipher::A1z26,
            Self::Bytes(encoding) => Cipher::Bytes(*encoding),
        }
    }

    /// The key, as `keys::layers` reads it.
    pub(crate) fn key(&self) -> Option<String> {
        match self {
            Self::Affine { a: 25, b: 25 } | Self::Morse | Self::A1z26 | Self::Bytes(_) => None,
            Self::Affine { a: 1, b } => Some(b.to_string()),
            Self::Affine { a, b } => Some(format!("{a},{b}")),
            Self::Substitution(alphabet) => Some(spelled(&inverse(alphabet))),
            Self::Vigenere(shifts) => Some(spelled(shifts)),
            Self::Transposition(transposition) => transposition.key(),
        }
    }

    /// `None` when the text is not in this encoding.
    pub(crate) fn remove(&self, text: &str) -> Option<String> {
        match self {
            Self::Affine { a, b } => Self::Substitution(affine_alphabet(*a, *b)).remove(text),
            Self::Substitution(alphabet) => Some(map_letters(text, |s| alphabet[s as usize])),
            Self::Vigenere(shifts) => {
                let mut shifts = shifts.iter().cycle();
                Some(map_letters(text, |s| unshifted(s, *shifts.next().unwrap_or(&0))))
            }
            Self::Transposition(transposition) => Some(transposition.undo(text)),
            Self::Morse => morse::decode(text),
            Self::A1z26 => a1z26::decode(text),
            Self::Bytes(encoding) => encoding.decode(text),
        }
    }
}

pub(crate) const AFFINE_MULTIPLIERS: [u8; 12] = [1, 3, 5, 7, 9, 11, 15, 17, 19, 21, 23, 25];

pub(crate) fn affine_alphabet(a: u8, b: u8) -> Alphabet {
    inverse(&std::array::from_fn(|x| ((a as usize * x + b as usize) % 26) as u8))
}

pub(crate) fn inverse(alphabet: &Alphabet) -> Alphabet {
    let mut inverse = [0; 26];
    (0..).zip(alphabet).for_each(|(from, &to)| inverse[to as usize] = from);
    inverse
}

pub(crate) fn unshifted(letter: u8, shift: u8) -> u8 {
    if letter >= shift { letter - shift } else { letter + 26 - shift }
}

fn map_letters(text: &str, mut map: impl FnMut(u8) -> u8) -> String {
    let one = |c: char| match c {
        'a'..='z' => char::from(b'a' + map(c as u8 - b'a')),
        'A'..='Z' => char::from(b'A' + map(c as u8 - b'A')),
        _ => c,
    };
    text.chars().map(one).collect()
}
