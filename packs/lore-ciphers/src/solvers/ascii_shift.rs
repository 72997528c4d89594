//! Tries every shift of the printable ASCII characters, of which ROT47 is one.

use super::guess::Guess;
use super::puzzle::Puzzle;
use super::shortlist::Shortlist;
use crate::judge::{self, is_address};
use crate::layer::Layer;

const SAMPLE_CHARS: usize = 80;
const MIN_CHARS: usize = 6;

pub(crate) fn ascii_shift(puzzle: &Puzzle) -> Vec<Guess> {
    let sample: String = puzzle.text.trim().chars().take(SAMPLE_CHARS).collect();
    let has_signs = sample.contains(|c: char| c.is_ascii_graphic() && !c.is_alphabetic());
    if sample.len() < MIN_CHARS || !has_signs {
        return Vec::new();
    }
    let mut shortlist = Shortlist::new(2);
    for moves_spaces in [false, true] {
        for shift in 1..94 {
            let layer = Layer::AsciiShift { shift, moves_spaces };
            let key_bits = if layer == Layer::ROT47 { 1.0 } else { 7.5 };
            let guess = Guess::of(layer, key_bits);
            let plain = guess.apply(&sample);
            if is_address(&plain) {
                return vec![guess];
            }
            // The word model skips signs, so it would find short words in a text that is mostly signs.
            let in_words =
                plain.chars().filter(|c| c.is_alphanumeric() || c.is_whitespace()).count();
            if 4 * in_words >= 3 * plain.chars().count() {
                shortlist.offer(guess.bits - judge::fit(&plain, puzzle.model).gain, || guess);
            }
        }
    }
    shortlist.into_items().collect()
}
