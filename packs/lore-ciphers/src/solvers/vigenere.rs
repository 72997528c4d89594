//! Vigenère and its kin without a key: a beam search over the key's letters, then refinement by whole words.

use super::guess::{Guess, MAX_RAILS};
use super::puzzle::Puzzle;
use super::shortlist::Shortlist;
use super::small_keys::rail_fence;
use crate::language::{self, EIGHTHS, ENGLISH, Language, Quadgrams, WordModel};
use crate::layer::{Cipher, Layer};
use crate::letters::{GAP, LETTER_BITS, Letters, UNKNOWN};
use crate::tableau::{Tableau, unshifted};

const MAX_PERIOD: usize = 20;
const MIN_LETTERS_A_COLUMN: usize = 3;
/// Shorter texts seldom settle a free key in these rarer ciphers.
const MIN_AUTOKEY_LETTERS: usize = 30;
const MIN_PORTA_LETTERS: usize = 50;
const SAMPLE_SYMBOLS: usize = 400;
/// The beam's width times the sample's length. Short texts are the hard ones, and get wide beams.
const BEAM_WORK: usize = 2400;
const SHORTLIST: usize = 60;
const REFINED: usize = 3;
const MAX_REFINING_PASSES: usize = 4;

/// A key that reads as words is cheaper to name than a random one.
pub(super) fn key_bits(key: &[u8], model: &WordModel) -> f32 {
    let random = key.len() as f32 * LETTER_BITS + 4.0;
    if let Some(bits) = ENGLISH.lexicon.word_bits(key) {
        // Keys are seldom the commonest words, and often rare ones.
        return random.min(bits.clamp(14.0, 18.0));
    }
    let as_words = model.fit_in(&ENGLISH, &Letters { symbols: key.to_vec(), is_spaced: false });
    random - (as_words.gain - 1.0).max(0.0)
}

pub(crate) fn vigenere(puzzle: &Puzzle) -> Vec<Guess> {
    let mut guesses = solve(puzzle, Tableau::Vigenere, &Guess::default(), BEAM_WORK);
    if puzzle.room > 1 {
        // Either order of these with Vigenère is the other order with another key.
        for outer in [Guess::reverse(), Guess::affine(25, 25)] {
            guesses.extend(solve(puzzle, Tableau::Vigenere, &outer, BEAM_WORK / 4));
        }
    }
    guesses
}

/// Beaufort is Vigenère over Atbash, which `vigenere` finds, so it is searched for only when it is asked for.
pub(crate) fn other_tableaus(puzzle: &Puzzle) -> Vec<Guess> {
    let none = Guess::default();
    let letters = puzzle.text.chars().filter(char::is_ascii_alphabetic).count();
    let mut guesses = solve(puzzle, Tableau::Trithemius, &none, BEAM_WORK);
    if letters >= MIN_AUTOKEY_LETTERS {
        guesses.extend(solve(puzzle, Tableau::Autokey, &none, BEAM_WORK / 2));
    }
    if letters >= MIN_PORTA_LETTERS {
        // With half as many letters to choose from, Porta can afford a wider beam.
        guesses.extend(solve(puzzle, Tableau::Porta, &none, 4 * BEAM_WORK));
    }
    if puzzle.required == Some(Cipher::Periodic(Tableau::Beaufort)) {
        guesses.extend(solve(puzzle, Tableau::Beaufort, &none, BEAM_WORK));
    }
    guesses
}

fn solve(puzzle: &Puzzle, tableau: Tableau, outer: &Guess, work: usize) -> Vec<Guess> {
    let text = Letters::of(outer.apply(puzzle.text).chars(), SAMPLE_SYMBOLS);
    let stream = text.stream(SAMPLE_SYMBOLS);
    let length = text.counts().iter().sum::<u32>() as usize;
    let longest = MAX_PERIOD.min(length / MIN_LETTERS_A_COLUMN);
    let periods = match tableau {
        Tableau::Trithemius => 1..=1,
        Tableau::Autokey => 1..=longest,
        _ => 2..=longest,
    };
    let rarity_bits = if tableau == Tableau::Vigenere { 0.0 } else { 3.0 };
    let mut guesses = Vec::new();
    for language in language::all() {
        let table = language.quadgrams(text.is_spaced);
        let mut rough = Shortlist::new(SHORTLIST);
        for period in periods.clone() {
            for key in beam(tableau, &stream, period, table, (work / stream.len()).max(3)) {
                let bits = table.total(tableau.deciphered(&stream, &key)) as f32 / EIGHTHS;
                rough.offer(bits + period as f32 * LETTER_BITS, || key);
            }
        }
        let refiner = Refiner { tableau, text: &text, language, model: puzzle.model };
        let mut best = Shortlist::new(REFINED);
        for key in rough.into_items() {
            best.offer(refiner.cost(&key), || key);
        }
        for key in best.into_items().flat_map(|key| refiner.refine(key)) {
            let bits = refiner.key_bits(&key) + rarity_bits;
            guesses.push(outer.then(&Guess::of(Layer::Periodic(tableau, key), bits)));
        }
    }
    guesses
}

/// Chooses the key from left to right. Each letter is priced after what is known before it.
fn beam(
    tableau: Tableau,
    stream: &[u8],
    period: usize,
    table: &Quadgrams,
    width: usize,
) -> Vec<Vec<u8>> {
    let mut columns = (0..period).cycle();
    let column_of: Vec<Option<usize>> =
        stream.iter().map(|&s| if s < GAP { columns.next() } else { None }).collect();
    // A letter depends only on its own column of the key, so each key letter is worked out once.
    let under: Vec<Vec<u8>> =
        (0..26).map(|letter| tableau.deciphered(stream, &vec![letter; period]).collect()).collect();
    let mut keys = vec![(0.0, [0; MAX_PERIOD])];
    for column in 0..period {
        let places: Vec<usize> =
            (0..stream.len()).filter(|&at| column_of[at] == Some(column)).collect();
        let mut next = Shortlist::new(width);
        for (so_far, mut key) in keys {
            let plain =
                |at: usize, back: usize| match at.checked_sub(back).map(|at| (at, column_of[at])) {
                    None => table.opening[3 + at - back],
                    Some((at, None)) => stream[at],
                    Some((at, Some(other))) if other < column => under[usize::from(key[other])][at],
                    Some(_) => UNKNOWN,
                };
            let mut costs = [0; 26];
            for &at in &places {
                let [a, b, c] = [3, 2, 1].map(|back| plain(at, back));
                let follower = stream.get(at + 1).filter(|&&s| s >= GAP);
                for letter in tableau.key_letters().map(usize::from) {
                    let d = under[letter][at];
                    costs[letter] += table.cost([a, b, c, d])
                        + follower.map_or(0, |&e| table.cost([b, c, d, e]));
                }
            }
            for letter in tableau.key_letters() {
                key[column] = letter;
                next.offer(so_far + costs[usize::from(letter)] as f32, || key);
            }
        }
        keys = next.entries;
    }
    keys.into_iter().map(|(_, key)| key[..period].to_vec()).collect()
}

struct Refiner<'a> {
    tableau: Tableau,
    text: &'a Letters,
    language: &'a Language,
    model: &'a WordModel,
}

impl Refiner<'_> {
    fn key_bits(&self, key: &[u8]) -> f32 {
        match self.tableau {
            Tableau::Porta => 4.0 + key.len() as f32 * (LETTER_BITS - 1.0),
            Tableau::Trithemius => LETTER_BITS,
            _ => key_bits(key, self.model),
        }
    }

    fn cost(&self, key: &[u8]) -> f32 {
        let plain = self.text.with(self.tableau.deciphered(&self.text.symbols, key).collect());
        self.key_bits(key) - self.model.fit_in(self.language, &plain).gain
    }

    /// The best key near this one, and its closest rival, so that the judge sees any doubt.
    fn refine(&self, mut key: Vec<u8>) -> Vec<Vec<u8>> {
        let mut cost = self.cost(&key);
        let mut rival = Shortlist::new(1);
        // A key this far off is not a letter or two from the answer.
        let passes = if cost < 10.0 { MAX_REFINING_PASSES } else { 0 };
        for _ in 0..passes {
            let before = cost;
            rival = Shortlist::new(1);
            for column in 0..key.len() {
                for shift in self.tableau.key_letters() {
                    let mut other = key.clone();
                    other[column] = shift;
                    let other_cost = self.cost(&other);
                    if other_cost < cost {
                        key = other;
                        cost = other_cost;
                    } else if other != key {
                        rival.offer(other_cost, || other);
                    }
                }
            }
            if cost == before {
                break;
            }
        }
        rival.into_items().chain([key]).collect()
    }
}

/// Vigenère over or under a rail fence. Letter frequencies alone must give the key away,
/// so this needs a long text.
pub(crate) fn vigenere_with_fence(puzzle: &Puzzle) -> Vec<Guess> {
    if puzzle.room < 2 {
        return Vec::new();
    }
    let mut guesses = Vec::new();
    if let Some((_, key)) = key_by_frequency(puzzle.text) {
        let bits = key_bits(&key, puzzle.model);
        let outer = Guess::of(Layer::Periodic(Tableau::Vigenere, key), bits);
        let inner = Puzzle { text: &outer.apply(puzzle.text), room: 1, required: None, ..*puzzle };
        guesses.extend(rail_fence(&inner).iter().take(2).map(|inner| outer.then(inner)));
    }
    let mut fences = Shortlist::new(2);
    for fence in (2..=MAX_RAILS).map(|rails| Guess::fence(rails, 0, true)) {
        if let Some((gain, _)) = key_by_frequency(&fence.apply(puzzle.text)) {
            fences.offer(-gain, || fence);
        }
    }
    guesses.extend(
        fences
            .into_items()
            .flat_map(|fence| solve(puzzle, Tableau::Vigenere, &fence, BEAM_WORK / 4)),
    );
    guesses
}

/// The key that best restores a language's letter frequencies, if it gains more than it costs.
fn key_by_frequency(text: &str) -> Option<(f32, Vec<u8>)> {
    let mut letters = Letters::of(text.chars(), SAMPLE_SYMBOLS).symbols;
    letters.retain(|&s| s < GAP);
    let mut best = Shortlist::new(1);
    for table in language::all().map(|language| language.quadgrams(false)) {
        for period in 2..=MAX_PERIOD.min(letters.len() / 8) {
            let column = |first: usize| {
                let cost = |shift| {
                    letters[first..]
                        .iter()
                        .step_by(period)
                        .map(|&s| table.alone(unshifted(s, shift)))
                        .sum::<u32>()
                };
                (0..26).map(|shift| (cost(shift), shift)).min().unwrap_or_default()
            };
            let columns: Vec<(u32, u8)> = (0..period).map(column).collect();
            let key = columns.iter().map(|&(_, shift)| shift).collect();
            let bits = columns.iter().map(|&(cost, _)| cost).sum::<u32>() as f32 / EIGHTHS;
            best.offer(bits - (letters.len() - period) as f32 * LETTER_BITS, || key);
        }
    }
    best.entries.pop().map(|(cost, key)| (-cost, key)).filter(|(gain, _)| *gain > 0.0)
}
