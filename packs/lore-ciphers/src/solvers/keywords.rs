//! Tries the game's names, and then the dictionary, as keys.

use super::guess::Guess;
use super::puzzle::Puzzle;
use super::shortlist::Shortlist;
use super::vigenere::key_bits;
use crate::codes::square::Square;
use crate::keys::keyword_alphabet;
use crate::language::{self, EIGHTHS, ENGLISH};
use crate::layer::Layer;
use crate::letters::{Letters, folded, substituted};
use crate::tableau::Tableau;

const SAMPLE_SYMBOLS: usize = 120;
const SHORTLIST: usize = 12;
/// The cost of naming any one word of the dictionary.
const DICTIONARY_BITS: f32 = 17.0;
/// A shorter text cannot make up for that cost.
const MIN_PLAYFAIR_LETTERS: usize = 24;
/// The ciphers that a name is tried in, each with the bits by which it is rarer than Vigenère.
const TABLEAUS: [(Tableau, f32); 4] = [
    (Tableau::Vigenere, 0.0),
    (Tableau::Beaufort, 3.0),
    (Tableau::Autokey, 3.0),
    (Tableau::Porta, 4.0),
];

/// The most that so many symbols may cost. Nearly every key is wrong, and shows it within a few letters.
fn limit(read: u32) -> u32 {
    130 + 36 * read
}

pub(crate) fn keywords(puzzle: &Puzzle) -> Vec<Guess> {
    let mut shortlist = Shortlist::new(SHORTLIST);
    let letters = Letters::of(puzzle.text.chars(), SAMPLE_SYMBOLS);
    let stream = letters.stream(SAMPLE_SYMBOLS);
    for table in language::all().map(|language| language.quadgrams(letters.is_spaced)) {
        let mut offer = |cost: u32, bits: f32, layer: &dyn Fn() -> Layer| {
            shortlist.offer(cost as f32 / EIGHTHS + bits, || Guess::of(layer(), bits));
        };
        for (key, bits) in &puzzle.keywords.0 {
            for (tableau, extra_bits) in TABLEAUS {
                if let Some(cost) = table.total_within(tableau.deciphered(&stream, key), limit) {
                    offer(cost, bits + extra_bits, &|| Layer::Periodic(tableau, key.clone()));
                }
            }
            let alphabet = keyword_alphabet(key);
            if let Some(cost) =
                table.total_within(stream.iter().map(|&s| substituted(s, &alphabet)), limit)
            {
                offer(cost, bits + 1.0, &|| Layer::Substitution(alphabet));
            }
        }
        for key in ENGLISH.lexicon.words().filter(|word| word.len() > 2) {
            if let Some(cost) =
                table.total_within(Tableau::Vigenere.deciphered(&stream, key), limit)
            {
                offer(cost, key_bits(key, puzzle.model), &|| {
                    Layer::Periodic(Tableau::Vigenere, key.to_vec())
                });
            }
        }
    }
    shortlist.into_items().collect()
}

pub(crate) fn playfair(puzzle: &Puzzle) -> Vec<Guess> {
    let letters = folded(puzzle.text);
    let (pairs, odd_letter) = letters.as_chunks();
    // Playfair writes whole pairs, and never the same letter twice in one.
    if !odd_letter.is_empty() || pairs.iter().any(|[a, b]| a == b) {
        return Vec::new();
    }
    let sample = &pairs[..pairs.len().min(SAMPLE_SYMBOLS / 2)];
    let names = puzzle.keywords.0.iter().map(|(key, bits)| (key.as_slice(), *bits));
    let tries_dictionary = letters.len() >= MIN_PLAYFAIR_LETTERS;
    let words =
        ENGLISH.lexicon.words().filter(|_| tries_dictionary).map(|word| (word, DICTIONARY_BITS));
    let tables = language::all().map(|language| language.quadgrams(false));
    let mut shortlist = Shortlist::new(SHORTLIST);
    for (key, bits) in names.chain(words) {
        let square = Square::keyed(key);
        // Filler letters cost a good deal, so more is allowed than for other ciphers.
        let costs = tables
            .map(|table| table.total_within(square.unpaired(sample), |read| limit(read) + 120));
        if let Some(cost) = costs.into_iter().flatten().min() {
            shortlist.offer(cost as f32 / EIGHTHS + bits, || {
                Guess::of(Layer::Playfair(square), bits + 2.0)
            });
        }
    }
    shortlist.into_items().collect()
}
