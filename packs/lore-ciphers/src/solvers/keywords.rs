//! Tries the game's names, and then the dictionary, as keys.

use super::vigenere::{deciphered, key_bits};
use super::{Guess, Puzzle, Shortlist};
use crate::keys::keyword_alphabet;
use crate::language::{self, EIGHTHS, ENGLISH};
use crate::layer::Layer;
use crate::letters::{Letters, folded, substituted};

const SAMPLE_SYMBOLS: usize = 120;
const SHORTLIST: usize = 12;
const MAX_KEY_LETTERS: usize = 200;

/// Each key with its cost, which grows with its place in the list.
pub(crate) struct Keywords(Vec<(Vec<u8>, f32)>);

impl Keywords {
    pub(crate) fn new(wordlist: &[String]) -> Self {
        let mut keys = Vec::new();
        for (place, name) in wordlist.iter().enumerate() {
            let bits = 2.0 + 1.2 * (1.0 + place as f32).log2();
            keys.push((folded(name), bits));
            if name.contains(' ') {
                keys.extend(name.split(' ').take(6).map(|word| (folded(word), bits + 2.0)));
            }
        }
        keys.retain(|(key, _)| (2..=MAX_KEY_LETTERS).contains(&key.len()));
        Self(keys)
    }
}

pub(crate) fn keywords(puzzle: &Puzzle) -> Vec<Guess> {
    let mut shortlist = Shortlist::new(SHORTLIST);
    let letters = Letters::of(puzzle.text.chars(), SAMPLE_SYMBOLS);
    let stream = letters.stream(SAMPLE_SYMBOLS);
    // Nearly every key is wrong, and shows it within a few letters.
    let limit = |read| 130 + 36 * read;
    for table in language::all().map(|language| language.quadgrams(letters.is_spaced)) {
        let mut offer = |cost: u32, bits: f32, layer: &dyn Fn() -> Layer| {
            shortlist.offer(cost as f32 / EIGHTHS + bits, || Guess::of(layer(), bits));
        };
        for (key, bits) in &puzzle.keywords.0 {
            if let Some(cost) = table.total_within(deciphered(&stream, key), limit) {
                offer(cost, *bits, &|| Layer::Vigenere(key.clone()));
            }
            let alphabet = keyword_alphabet(key);
            if let Some(cost) =
                table.total_within(stream.iter().map(|&s| substituted(s, &alphabet)), limit)
            {
                offer(cost, bits + 1.0, &|| Layer::Substitution(alphabet));
            }
        }
        for key in ENGLISH.lexicon.words().filter(|word| word.len() > 2) {
            if let Some(cost) = table.total_within(deciphered(&stream, key), limit) {
                offer(cost, key_bits(key, puzzle.reader), &|| Layer::Vigenere(key.to_vec()));
            }
        }
    }
    shortlist.into_items().collect()
}
