//! Reads a key as a user writes it.

use crate::api::Error;
use crate::layer::{AFFINE_MULTIPLIERS, Cipher, Layer, inverse};
use crate::letters::{Alphabet, folded};
use crate::transposition::Transposition;

/// The layers that a cipher and key may mean. The key of a cipher that has none is ignored.
pub(crate) fn layers(cipher: Cipher, key: Option<&str>) -> Result<Vec<Layer>, Error> {
    let key = key.unwrap_or_default().trim();
    let words = key.split([',', ' ', '(', ')', '[', ']']).filter(|word| !word.is_empty());
    let numbers: Vec<i64> = words.map(str::parse).collect::<Result<_, _>>().unwrap_or_default();
    let letters = folded(key);
    let shift = |number: i64| number.rem_euclid(26) as u8;
    let bad = |expected| Err(Error::BadKey { cipher: cipher.name(), expected });
    let layer = match (cipher, numbers.as_slice(), letters.as_slice()) {
        (Cipher::Caesar, &[b], _) => Layer::Affine { a: 1, b: shift(b) },
        (Cipher::Caesar, _, &[b]) => Layer::Affine { a: 1, b },
        (Cipher::Caesar, ..) => return bad("a shift, such as 3"),
        (Cipher::Affine, &[a, b], _) if AFFINE_MULTIPLIERS.contains(&shift(a)) => {
            Layer::Affine { a: shift(a), b: shift(b) }
        }
        (Cipher::Affine, ..) => return bad("a,b such as 5,8, where a is odd and not 13"),
        (Cipher::Vigenere, _, [_, ..]) => Layer::Vigenere(letters),
        (Cipher::Vigenere, ..) => return bad("a word"),
        (Cipher::Substitution, _, [_, ..]) => Layer::Substitution(keyword_alphabet(&letters)),
        (Cipher::Substitution, ..) => return bad("the 26 cipher letters for A to Z, or a keyword"),
        (Cipher::RailFence, &[rails @ 2..=100_000, ref offset @ ..], _) if offset.len() < 2 => {
            let offset = offset.first().map_or(0, |offset| offset.rem_euclid(2 * rails - 2));
            let rails = rails as usize;
            let offset = offset as usize;
            let fence = |keeps_spaces| Transposition::RailFence { rails, offset, keeps_spaces };
            return Ok([true, false].map(fence).map(Layer::Transposition).to_vec());
        }
        (Cipher::RailFence, ..) => return bad("2 or more rails, and perhaps an offset: 3 or 3,1"),
        (Cipher::Reverse, ..) if key == "words" => Layer::Transposition(Transposition::EachWord),
        (Cipher::Reverse, ..) => Layer::REVERSE,
        (Cipher::Atbash, ..) => Layer::ATBASH,
        (Cipher::Morse, ..) => Layer::Morse,
        (Cipher::A1z26, ..) => Layer::A1z26,
        (Cipher::Bytes(encoding), ..) => Layer::Bytes(encoding),
    };
    Ok(vec![layer])
}

/// A key that came without a cipher, read for every cipher that it fits.
pub(crate) fn any_layers(key: &str) -> Vec<Layer> {
    use Cipher::*;
    let ciphers = [Caesar, Affine, Vigenere, Substitution, RailFence];
    ciphers.into_iter().flat_map(|cipher| layers(cipher, Some(key))).flatten().collect()
}

/// The cipher alphabet is the keyword's letters, then the others in order.
pub(crate) fn keyword_alphabet(keyword: &[u8]) -> Alphabet {
    let mut used = [false; 26];
    let letters = keyword.iter().copied().chain(0..26);
    let mut fresh = letters.filter(|&letter| !std::mem::replace(&mut used[letter as usize], true));
    inverse(&std::array::from_fn(|_| fresh.next().unwrap_or_default()))
}
