//! Reads a key as a user writes it.

use crate::acrostic::Acrostic;
use crate::api::Error;
use crate::codes::bacon::Bacon;
use crate::codes::square::Square;
use crate::layer::{AFFINE_MULTIPLIERS, Cipher, Layer, inverse};
use crate::letters::{Alphabet, folded};
use crate::tableau::Tableau;
use crate::transposition::Transposition;

/// What a cipher's key should have looked like.
type Expected = &'static str;

/// The layers that a cipher and key may mean. The key of a cipher that has none is ignored.
pub(crate) fn layers(cipher: Cipher, key: Option<&str>) -> Result<Vec<Layer>, Error> {
    let key = key.unwrap_or_default().trim();
    let layers = match cipher {
        Cipher::RailFence | Cipher::Columnar | Cipher::Skip => transpositions(cipher, key),
        Cipher::Rot47 => ascii_shifts(key),
        Cipher::Bacon => {
            let variants = [Bacon::variants(false), Bacon::variants(true)].concat();
            with_key(
                variants.into_iter().map(Layer::Bacon),
                key,
                "24 or 26, and perhaps `,swapped` and `,case`",
            )
        }
        Cipher::Acrostic => {
            let expected = "lines, sentences, paragraphs, words or line ends";
            with_key(Acrostic::ALL.into_iter().map(Layer::Acrostic), key, expected)
        }
        _ => only_layer(cipher, key).map(|layer| vec![layer]),
    };
    layers.map_err(|expected| Error::BadKey { cipher: cipher.name(), expected })
}

/// The whole numbers that a key lists. There are none if it holds anything else.
fn numbers(key: &str) -> Vec<i64> {
    let words = key.split([',', ' ', '(', ')', '[', ']']).filter(|word| !word.is_empty());
    words.map(str::parse).collect::<Result<_, _>>().unwrap_or_default()
}

fn only_layer(cipher: Cipher, key: &str) -> Result<Layer, Expected> {
    let letters = folded(key);
    let shift = |number: i64| number.rem_euclid(26) as u8;
    Ok(match (cipher, numbers(key).as_slice(), letters.as_slice()) {
        (Cipher::Caesar, &[b], _) => Layer::Affine { a: 1, b: shift(b) },
        (Cipher::Caesar, _, &[b]) => Layer::Affine { a: 1, b },
        (Cipher::Caesar, ..) => return Err("a shift, such as 3"),
        (Cipher::Affine, &[a, b], _) if AFFINE_MULTIPLIERS.contains(&shift(a)) => {
            Layer::Affine { a: shift(a), b: shift(b) }
        }
        (Cipher::Affine, ..) => return Err("a,b such as 5,8, where a is odd and not 13"),
        (Cipher::Periodic(Tableau::Trithemius), &[start], _) => {
            Layer::Periodic(Tableau::Trithemius, vec![shift(start)])
        }
        (Cipher::Periodic(tableau), _, [_, ..]) => Layer::Periodic(tableau, letters),
        (Cipher::Playfair, _, [_, ..]) => Layer::Playfair(Square::keyed(&letters)),
        (Cipher::Polybius, [], _) => Layer::Polybius(Square::keyed(&letters)),
        (Cipher::Substitution, _, [_, ..]) => Layer::Substitution(keyword_alphabet(&letters)),
        (Cipher::Substitution, ..) => return Err("the 26 cipher letters for A to Z, or a keyword"),
        (Cipher::Reverse, ..) if key == "words" => Layer::Transposition(Transposition::EachWord),
        (Cipher::Reverse, ..) => Layer::REVERSE,
        (Cipher::Atbash, ..) => Layer::ATBASH,
        (Cipher::Code(code), ..) => Layer::Code(code),
        (Cipher::Bytes(encoding), ..) => Layer::Bytes(encoding),
        _ => return Err("a word"),
    })
}

/// The variant that has this key, or all of them when no key is given.
fn with_key(
    variants: impl Iterator<Item = Layer>,
    key: &str,
    expected: Expected,
) -> Result<Vec<Layer>, Expected> {
    let key = key.to_lowercase().replace(", ", ",");
    let layers: Vec<_> =
        variants.filter(|layer| key.is_empty() || layer.key().as_ref() == Some(&key)).collect();
    if layers.is_empty() { Err(expected) } else { Ok(layers) }
}

fn ascii_shifts(key: &str) -> Result<Vec<Layer>, Expected> {
    let layer = |shift: i64, moves_spaces| {
        let count = if moves_spaces { 95 } else { 94 };
        Layer::AsciiShift { shift: shift.rem_euclid(count) as u8, moves_spaces }
    };
    match numbers(key)[..] {
        [] if key.is_empty() => Ok(vec![Layer::ROT47]),
        [shift] => Ok(vec![layer(shift, false), layer(shift, true)]),
        _ => Err("a shift, such as 47"),
    }
}

/// A key does not say whether spaces were moved too, so both ways are given.
fn transpositions(cipher: Cipher, key: &str) -> Result<Vec<Layer>, Expected> {
    let mut variants = Vec::new();
    for keeps_spaces in [true, false] {
        match (cipher, numbers(key).as_slice()) {
            (Cipher::RailFence, &[rails @ 2..=100_000, ref offset @ ..]) if offset.len() < 2 => {
                let offset =
                    offset.first().map_or(0, |offset| offset.rem_euclid(2 * rails - 2)) as usize;
                variants.push(Transposition::RailFence {
                    rails: rails as usize,
                    offset,
                    keeps_spaces,
                });
            }
            (Cipher::RailFence, _) => {
                return Err("2 or more rails, and perhaps an offset: 3 or 3,1");
            }
            (Cipher::Skip, &[stride @ 2..=100_000, ref start @ ..])
                if matches!(start, [] | [0..=100_000]) =>
            {
                let start = start.first().map_or(0, |&start| start as usize);
                variants.push(Transposition::Skip { stride: stride as usize, start, keeps_spaces });
            }
            (Cipher::Skip, _) => {
                return Err("a stride of 2 or more, and perhaps a start: 7 or 7,3");
            }
            _ => variants.push(Transposition::Columns { order: column_order(key)?, keeps_spaces }),
        }
    }
    Ok(variants.into_iter().map(Layer::Transposition).collect())
}

/// When each column is read: by a keyword's alphabetical order, by numbers, or left to right for a bare width.
fn column_order(key: &str) -> Result<Vec<usize>, Expected> {
    let labels: Vec<i64> = match numbers(key)[..] {
        [] => folded(key).into_iter().map(i64::from).collect(),
        [width @ 2..100] => (0..width).collect(),
        [_] => key.bytes().filter(u8::is_ascii_digit).map(i64::from).collect(),
        ref several => several.to_vec(),
    };
    if labels.len() < 2 {
        return Err("a keyword, the columns' order such as 3,1,2, or a number of columns");
    }
    let mut columns: Vec<usize> = (0..labels.len()).collect();
    columns.sort_by_key(|&column| labels[column]);
    let mut order = vec![0; labels.len()];
    for (turn, column) in columns.into_iter().enumerate() {
        order[column] = turn;
    }
    Ok(order)
}

/// A key that came without a cipher, read for every cipher that it fits.
pub(crate) fn any_layers(key: &str) -> Vec<Layer> {
    use Cipher::*;
    let tableaus = [Tableau::Vigenere, Tableau::Beaufort, Tableau::Autokey, Tableau::Porta];
    let others = [Caesar, Affine, Substitution, Playfair, Polybius, RailFence, Columnar];
    let ciphers = others.into_iter().chain(tableaus.map(Periodic));
    ciphers.flat_map(|cipher| layers(cipher, Some(key))).flatten().collect()
}

/// The cipher alphabet is the keyword's letters, then the others in order.
pub(crate) fn keyword_alphabet(keyword: &[u8]) -> Alphabet {
    let mut used = [false; 26];
    let letters = keyword.iter().copied().chain(0..26);
    let mut fresh = letters.filter(|&letter| !std::mem::replace(&mut used[letter as usize], true));
    inverse(&std::array::from_fn(|_| fresh.next().unwrap_or_default()))
}
