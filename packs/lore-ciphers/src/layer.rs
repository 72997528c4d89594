//! The ciphers, and how to remove one whose key is known.

use crate::acrostic::Acrostic;
use crate::api::Error;
use crate::bytes::Encoding;
use crate::codes::bacon::Bacon;
use crate::codes::square::Square;
use crate::codes::{a1z26, braille, morse, multi_tap, nato, runes, wingdings};
use crate::letters::{Alphabet, spelled};
use crate::spelling::Choice;
use crate::tableau::Tableau;
use crate::transposition::Transposition;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Cipher {
    Caesar,
    Atbash,
    Affine,
    Substitution,
    Periodic(Tableau),
    Playfair,
    Rot47,
    Reverse,
    RailFence,
    Columnar,
    Skip,
    Polybius,
    Bacon,
    Acrostic,
    Code(Code),
    Bytes(Encoding),
}

/// The codes that have no key.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Code {
    Morse,
    A1z26,
    Tap,
    MultiTap,
    Nato,
    Braille,
    Runes,
    Wingdings,
}

impl Code {
    const ALL: [Self; 8] = [
        Self::Morse,
        Self::A1z26,
        Self::Tap,
        Self::MultiTap,
        Self::Nato,
        Self::Braille,
        Self::Runes,
        Self::Wingdings,
    ];

    pub(crate) fn decode(self, text: &str) -> Option<String> {
        match self {
            Self::Morse => morse::decode(text),
            Self::A1z26 => a1z26::decode(text),
            Self::Tap => Square::of_taps().read_taps(text),
            Self::MultiTap => multi_tap::decode(text),
            Self::Nato => nato::decode(text),
            Self::Braille => braille::decode(text),
            Self::Runes => runes::decode(text),
            Self::Wingdings => wingdings::decode(text),
        }
    }
}

/// Each cipher's name, then its other spellings.
const NAMES: [(Cipher, &[&str]); 32] = [
    (Cipher::Caesar, &["caesar", "shift", "rot", "rot13"]),
    (Cipher::Atbash, &["atbash"]),
    (Cipher::Affine, &["affine"]),
    (Cipher::Substitution, &["substitution", "simplesubstitution"]),
    (Cipher::Periodic(Tableau::Vigenere), &["vigenere", "vigenère"]),
    (Cipher::Periodic(Tableau::Beaufort), &["beaufort"]),
    (Cipher::Periodic(Tableau::Autokey), &["autokey", "autoclave"]),
    (Cipher::Periodic(Tableau::Porta), &["porta"]),
    (Cipher::Periodic(Tableau::Trithemius), &["trithemius"]),
    (Cipher::Playfair, &["playfair"]),
    (Cipher::Rot47, &["rot47", "asciishift"]),
    (Cipher::Reverse, &["reverse", "reversed"]),
    (Cipher::RailFence, &["railfence", "zigzag"]),
    (Cipher::Columnar, &["columnar", "columnartransposition", "transposition", "scytale"]),
    (Cipher::Skip, &["skip"]),
    (Cipher::Polybius, &["polybius", "polybiussquare"]),
    (Cipher::Bacon, &["bacon", "baconian"]),
    (Cipher::Acrostic, &["acrostic"]),
    (Cipher::Code(Code::Morse), &["morse"]),
    (Cipher::Code(Code::A1z26), &["a1z26"]),
    (Cipher::Code(Code::Tap), &["tap", "tapcode"]),
    (Cipher::Code(Code::MultiTap), &["multitap", "phone", "phonemultitap"]),
    (Cipher::Code(Code::Nato), &["nato", "phonetic"]),
    (Cipher::Code(Code::Braille), &["braille"]),
    (Cipher::Code(Code::Runes), &["runes", "futhark", "elderfuthark"]),
    (Cipher::Code(Code::Wingdings), &["wingdings"]),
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

    /// Whether a key must be searched for when none is given. The others have a usual form, or a few.
    pub(crate) fn needs_key(self) -> bool {
        use Cipher::*;
        matches!(
            self,
            Caesar | Affine | Substitution | Periodic(_) | Playfair | RailFence | Columnar | Skip
        )
    }

    /// Whether `other` is this cipher, or a special case of it.
    pub(crate) fn includes(self, other: Self) -> bool {
        use Cipher::*;
        self == other
            || matches!(
                (self, other),
                (Affine | Substitution, Caesar | Atbash | Affine)
                    | (Periodic(Tableau::Vigenere), Caesar)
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
    /// The key advances on letters only.
    Periodic(Tableau, Vec<u8>),
    Playfair(Square),
    /// Moves each printable ASCII character along, and round from the last to the first.
    AsciiShift {
        shift: u8,
        moves_spaces: bool,
    },
    Transposition(Transposition),
    Polybius(Square),
    Bacon(Bacon),
    Acrostic(Acrostic),
    Code(Code),
    Bytes(Encoding),
}

impl Layer {
    pub(crate) const ATBASH: Self = Self::Affine { a: 25, b: 25 };
    pub(crate) const REVERSE: Self = Self::Transposition(Transposition::Reverse);
    pub(crate) const ROT47: Self = Self::AsciiShift { shift: 47, moves_spaces: false };

    /// The layers that show in a text's form, and need no search.
    pub(crate) fn encodings() -> impl Iterator<Item = Self> {
        let bytes = Encoding::ALL.map(Self::Bytes).into_iter();
        let bacon = Bacon::variants(false).map(Self::Bacon);
        bytes
            .chain([Self::Polybius(Square::keyed(&[]))])
            .chain(Code::ALL.map(Self::Code))
            .chain(bacon)
    }

    /// The ways that an ordinary text can carry a message.
    pub(crate) fn hiding_places() -> impl Iterator<Item = Self> {
        Acrostic::ALL.map(Self::Acrostic).into_iter().chain(Bacon::variants(true).map(Self::Bacon))
    }

    pub(crate) fn cipher(&self) -> Cipher {
        match self {
            Self::Affine { a: 1, .. } => Cipher::Caesar,
            Self::Affine { a: 25, b: 25 } => Cipher::Atbash,
            Self::Affine { .. } => Cipher::Affine,
            Self::Substitution(_) => Cipher::Substitution,
            Self::Periodic(tableau, _) => Cipher::Periodic(*tableau),
            Self::Playfair(_) => Cipher::Playfair,
            Self::AsciiShift { .. } => Cipher::Rot47,
            Self::Transposition(Transposition::Reverse | Transposition::EachWord) => {
                Cipher::Reverse
            }
            Self::Transposition(Transposition::RailFence { .. }) => Cipher::RailFence,
            Self::Transposition(Transposition::Columns { .. }) => Cipher::Columnar,
            Self::Transposition(Transposition::Skip { .. }) => Cipher::Skip,
            Self::Polybius(_) => Cipher::Polybius,
            Self::Bacon(_) => Cipher::Bacon,
            Self::Acrostic(_) => Cipher::Acrostic,
            Self::Code(code) => Cipher::Code(*code),
            Self::Bytes(encoding) => Cipher::Bytes(*encoding),
        }
    }

    /// The key, as `keys::layers` reads it.
    pub(crate) fn key(&self) -> Option<String> {
        match self {
            &Self::ATBASH | &Self::ROT47 | Self::Code(_) | Self::Bytes(_) => None,
            Self::Polybius(square) if *square == Square::keyed(&[]) => None,
            Self::Affine { a: 1, b } => Some(b.to_string()),
            Self::Affine { a, b } => Some(format!("{a},{b}")),
            Self::Substitution(alphabet) => Some(spelled(&inverse(alphabet))),
            Self::Periodic(_, key) => Some(spelled(key)),
            Self::Playfair(square) | Self::Polybius(square) => Some(square.key()),
            Self::AsciiShift { shift, .. } => Some(shift.to_string()),
            Self::Transposition(transposition) => transposition.key(),
            Self::Bacon(bacon) => Some(bacon.key()),
            Self::Acrostic(acrostic) => Some(acrostic.key().to_owned()),
        }
    }

    /// `None` when the text is not in this encoding.
    pub(crate) fn remove(&self, text: &str) -> Option<String> {
        match self {
            Self::Affine { a, b } => Self::Substitution(affine_alphabet(*a, *b)).remove(text),
            Self::Substitution(alphabet) => Some(map_letters(text, |s| alphabet[s as usize])),
            Self::Periodic(tableau, key) => Some(map_letters(text, tableau.decipherer(key))),
            Self::Playfair(square) => square.undo_playfair(text),
            Self::AsciiShift { shift, moves_spaces } => {
                Some(unshifted_ascii(text, *shift, *moves_spaces))
            }
            Self::Transposition(transposition) => transposition.undo(text),
            Self::Polybius(square) => square.read_digits(text),
            Self::Bacon(bacon) => bacon.decode(text),
            Self::Acrostic(acrostic) => acrostic.read(text),
            Self::Code(code) => code.decode(text),
            Self::Bytes(encoding) => encoding.decode(text),
        }
    }

    /// What `remove` writes that may stand for something else. A longer pattern comes before its start.
    pub(crate) fn choices(&self) -> &'static [Choice] {
        const I_OR_J: Choice = ("I", &["I", "J"]);
        const U_OR_V: Choice = ("U", &["U", "V"]);
        match self {
            Self::Polybius(_) => &[I_OR_J],
            Self::Playfair(_) => &[I_OR_J, ("x", &["", "X"])],
            Self::Bacon(Bacon { has_26_letters: false, .. }) => &[I_OR_J, U_OR_V],
            Self::Code(Code::Tap) => &[("C", &["C", "K"])],
            Self::Code(Code::Runes) => &[
                ("KS", &["KS", "X", "CS"]),
                ("KW", &["QU", "KW"]),
                ("K", &["K", "C", "Q", "CK"]),
                ("W", &["W", "V"]),
                ("F", &["F", "V"]),
                ("J", &["J", "Y"]),
                ("I", &["I", "Y"]),
                ("Z", &["Z", "X"]),
                U_OR_V,
            ],
            _ => &[],
        }
    }
}

fn unshifted_ascii(text: &str, shift: u8, moves_spaces: bool) -> String {
    let first = if moves_spaces { b' ' } else { b'!' };
    let count = b'~' - first + 1;
    let unshift = |c: char| match u8::try_from(c) {
        Ok(code) if (first..=b'~').contains(&code) => {
            char::from(first + (code - first + count - shift % count) % count)
        }
        _ => c,
    };
    text.chars().map(unshift).collect()
}

pub(crate) const AFFINE_MULTIPLIERS: [u8; 12] = [1, 3, 5, 7, 9, 11, 15, 17, 19, 21, 23, 25];

pub(crate) fn affine_alphabet(a: u8, b: u8) -> Alphabet {
    inverse(&std::array::from_fn(|x| ((a as usize * x + b as usize) % 26) as u8))
}

pub(crate) fn inverse(alphabet: &Alphabet) -> Alphabet {
    let mut inverse = [0; 26];
    for (from, &to) in (0..).zip(alphabet) {
        inverse[to as usize] = from;
    }
    inverse
}

fn map_letters(text: &str, mut map: impl FnMut(u8) -> u8) -> String {
    let one = |c: char| match c {
        'a'..='z' => char::from(b'a' + map(c as u8 - b'a')),
        'A'..='Z' => char::from(b'A' + map(c as u8 - b'A')),
        _ => c,
    };
    text.chars().map(one).collect()
}
