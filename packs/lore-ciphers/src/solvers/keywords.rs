//! Tries the game's names, and then the dictionary, as keys.

use super::guess::Guess;
use super::puzzle::Puzzle;
use super::shortlist::Shortlist;
use super::vigenere::{deciphered, key_bits};
use crate::keys::keyword_alphabet;
use crate::language::{self, EIGHTHS, ENGLISH};
use crate::layer::Layer;
use crate::letters::{Letters, substituted};

const SAMPLE_SYMBOLS: usize = 120;
const SHORTLIST: usize = 12;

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
                offer(cost, key_bits(key, puzzle.model), &|| Layer::Vigenere(key.to_vec()));
            }
        }
    }
    shortlist.into_items().collect()
}
