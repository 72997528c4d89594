//! Tries every key of the ciphers that have few: Caesar, Atbash, affine, reverse and rail fence.

use super::guess::{Guess, MAX_RAILS};
use super::puzzle::Puzzle;
use super::shortlist::Shortlist;
use crate::language::{self, EIGHTHS, chance_bits};
use crate::layer::{AFFINE_MULTIPLIERS, Cipher, Layer, affine_alphabet};
use crate::letters::{Alphabet, GAP, LETTER_BITS, Letters, substituted, words};
use crate::transposition::Transposition;

const SAMPLE_SYMBOLS: usize = 160;
/// A long text may have more rails than usual: one for each so many characters.
const CHARS_A_RAIL: usize = 20;
const MAX_RAILS_IN_A_LONG_TEXT: usize = 20;
const SHORTLIST: usize = 12;
/// A fence keeps letter frequencies, so only the alphabets that fit them best are tried with one.
const ALPHABETS_WITH_A_FENCE: usize = 3;

pub(crate) fn small_keys(puzzle: &Puzzle) -> Vec<Guess> {
    let each_word = Guess::of(Layer::Transposition(Transposition::EachWord), 2.0);
    let orders = [Guess::default(), Guess::reverse(), each_word];
    let mut guesses = best(puzzle, &orders, &alphabets().iter().collect::<Vec<_>>());
    for guess in puzzle.keyed.iter().map(|layer| Guess::of(layer.clone(), 0.0)) {
        guesses.extend([Guess::reverse().then(&guess), guess.then(&Guess::reverse()), guess]);
    }
    guesses
}

pub(crate) fn rail_fence(puzzle: &Puzzle) -> Vec<Guess> {
    best(puzzle, &fences(puzzle.text), &likely_alphabets(puzzle.text, &alphabets()))
}

/// Every affine alphabet. The first changes nothing.
fn alphabets() -> Vec<(Guess, Alphabet)> {
    let keys = AFFINE_MULTIPLIERS.into_iter().flat_map(|a| (0..26).map(move |b| (a, b)));
    keys.map(|(a, b)| (Guess::affine(a, b), affine_alphabet(a, b))).collect()
}

fn best(puzzle: &Puzzle, orders: &[Guess], alphabets: &[&(Guess, Alphabet)]) -> Vec<Guess> {
    let mut shortlist = Shortlist::new(SHORTLIST);
    for order in orders {
        let letters = Letters::of(order.apply(puzzle.text).chars(), SAMPLE_SYMBOLS);
        let stream = letters.stream(SAMPLE_SYMBOLS);
        let chance = chance(&stream, letters.is_spaced);
        let tables = language::all().map(|language| language.quadgrams(letters.is_spaced));
        for (guess, alphabet) in alphabets {
            let layers = || order.layers.iter().chain(&guess.layers);
            let is_wanted = |cipher: Cipher| layers().any(|layer| cipher.includes(layer.cipher()));
            if (1..=puzzle.room).contains(&layers().count())
                && puzzle.required.is_none_or(is_wanted)
            {
                let [a, b] =
                    tables.map(|t| t.total(stream.iter().map(|&s| substituted(s, alphabet))));
                let bits = a.min(b) as f32 / EIGHTHS + order.bits + guess.bits;
                shortlist.offer(bits - chance, || order.then(guess));
            }
        }
    }
    shortlist.into_items().collect()
}

fn chance(stream: &[u8], is_spaced: bool) -> f32 {
    if is_spaced {
        words(stream).map(|word| chance_bits(word.len())).sum()
    } else {
        stream.iter().filter(|&&s| s != GAP).count() as f32 * LETTER_BITS
    }
}

fn likely_alphabets<'a>(
    text: &str,
    alphabets: &'a [(Guess, Alphabet)],
) -> Vec<&'a (Guess, Alphabet)> {
    let counts = Letters::of(text.chars(), usize::MAX).counts();
    let mut likely = Shortlist::new(ALPHABETS_WITH_A_FENCE);
    for entry @ (guess, alphabet) in &alphabets[1..] {
        let [a, b] = language::all().map(|language| {
            let costs = alphabet.iter().map(|&plain| language.quadgrams(false).alone(plain));
            costs.zip(counts).map(|(cost, count)| cost * count).sum::<u32>()
        });
        likely.offer(a.min(b) as f32 / EIGHTHS + guess.bits, || entry);
    }
    alphabets.iter().take(1).chain(likely.into_items()).collect()
}

fn fences(text: &str) -> Vec<Guess> {
    let layouts: &[bool] = if text.trim().contains(' ') { &[true, false] } else { &[true] };
    let mut fences = Vec::new();
    let most_rails = (text.len() / CHARS_A_RAIL).clamp(MAX_RAILS, MAX_RAILS_IN_A_LONG_TEXT);
    for rails in 2..=most_rails.min(text.len() / 2) {
        for &keeps_spaces in layouts {
            fences
                .extend((0..2 * rails - 2).map(|offset| Guess::fence(rails, offset, keeps_spaces)));
            let fence = Guess::fence(rails, 0, keeps_spaces);
            fences.extend([Guess::reverse().then(&fence), fence.then(&Guess::reverse())]);
        }
    }
    fences
}
