//! Simple substitution: annealing on letter statistics, then refinement by whole words.

use super::guess::Guess;
use super::puzzle::Puzzle;
use super::shortlist::Shortlist;
use crate::judge::{JUDGED_SYMBOLS, reads_cleanly};
use crate::language::{self, EIGHTHS, Fit, Language, Quadgrams, WordModel};
use crate::layer::{Layer, inverse};
use crate::letters::{Alphabet, Letters, coincidence, substituted};

/// Below this many letters, many alphabets give good text.
const MIN_LETTERS: u32 = 28;
const SAMPLE_SYMBOLS: usize = 300;
/// Symbols priced in one round, over all its restarts.
const ROUND_WORK: usize = 5_000_000;
const MAX_ROUNDS: usize = 6;
const STEPS: usize = 6000;
const REFINED: usize = 2;
const MAX_REFINING_PASSES: usize = 8;
/// Refinement skips a swap that the letter statistics put this many bits behind.
const HOPELESS_BITS: f32 = 30.0;

pub(crate) fn substitution(puzzle: &Puzzle) -> Vec<Guess> {
    let counts = Letters::of(puzzle.text.chars(), JUDGED_SYMBOLS).counts();
    let length: u32 = counts.iter().sum();
    // One alphabet keeps a language's uneven frequencies. Short texts show them less surely.
    if length < MIN_LETTERS || coincidence(&counts) < 1.55 - 2.5 / (length as f32).sqrt() {
        return Vec::new();
    }
    let [english, vietnamese] = language::all();
    let mut attempts =
        vec![(Guess::default(), english, MAX_ROUNDS), (Guess::default(), vietnamese, 2)];
    if puzzle.room > 1 {
        attempts.push((Guess::reverse(), english, 1));
    }
    let mut random = fastrand::Rng::with_seed(1);
    let mut guesses = Vec::new();
    for round in 0..MAX_ROUNDS {
        for (outer, language, _) in attempts.iter().filter(|(.., rounds)| round < *rounds) {
            let text = Letters::of(outer.apply(puzzle.text).chars(), JUDGED_SYMBOLS);
            let solver = Solver::new(&text, language, puzzle.model);
            let alphabets = solver.round(&mut random);
            let is_solved = alphabets.iter().any(|alphabet| {
                let fit = solver.fit(alphabet);
                reads_cleanly(fit) && fit.gain > 2.0 * key_bits(alphabet, &solver.used)
            });
            guesses.extend(alphabets.iter().map(|alphabet| {
                outer.then(&Guess::of(
                    Layer::Substitution(*alphabet),
                    key_bits(alphabet, &solver.used),
                ))
            }));
            if is_solved {
                return guesses;
            }
        }
    }
    guesses
}

/// The cost of naming the letters that the text uses. An alphabet made from a keyword
/// runs mostly in order, and is cheaper.
fn key_bits(alphabet: &Alphabet, used: &[u8]) -> f32 {
    let random: f32 = (0..used.len()).map(|taken| (26.0 - taken as f32).log2()).sum();
    let in_plain_order = inverse(alphabet).into_iter().filter(|letter| used.contains(letter));
    let mut keyed = 4.0;
    let mut previous = 0u8;
    for (taken, letter) in in_plain_order.enumerate() {
        keyed += match letter.wrapping_sub(previous) {
            1 => 1.5,
            2 | 3 => 3.0,
            _ => 1.3 + (26.0 - taken as f32).log2(),
        };
        previous = letter;
    }
    random.min(keyed)
}

struct Solver<'a> {
    text: &'a Letters,
    stream: Vec<u8>,
    /// The cipher letters that occur.
    used: Vec<u8>,
    table: &'a Quadgrams,
    language: &'a Language,
    model: &'a WordModel,
}

impl<'a> Solver<'a> {
    fn new(text: &'a Letters, language: &'a Language, model: &'a WordModel) -> Self {
        let counts = text.counts();
        let used = (0..26).filter(|&letter| counts[letter as usize] > 0).collect();
        let table = language.quadgrams(text.is_spaced);
        Self { text, stream: text.stream(SAMPLE_SYMBOLS), used, table, language, model }
    }

    fn round(&self, random: &mut fastrand::Rng) -> Vec<Alphabet> {
        let mut best = Shortlist::new(REFINED);
        for _ in 0..(ROUND_WORK / (STEPS * self.stream.len())).max(1) {
            let alphabet = self.anneal(random);
            let cost = self.cost(&alphabet);
            if best.entries.iter().all(|(other, _)| *other != cost) {
                best.offer(cost, || alphabet);
            }
        }
        best.into_items().flat_map(|alphabet| self.refine(alphabet)).collect()
    }

    fn letter_cost(&self, alphabet: &Alphabet, limit: u32) -> Option<u32> {
        let mut map: [u8; 64] = std::array::from_fn(|symbol| symbol as u8);
        map[..26].copy_from_slice(alphabet);
        self.table.total_within(self.stream.iter().map(|&s| map[s as usize % 64]), |_| limit)
    }

    fn anneal(&self, random: &mut fastrand::Rng) -> Alphabet {
        let mut alphabet: Alphabet = std::array::from_fn(|letter| letter as u8);
        random.shuffle(&mut alphabet);
        let mut cost = u32::MAX / 2;
        let mut best = (cost, alphabet);
        let hottest = EIGHTHS * (3.0 + self.stream.len() as f32 / 22.0);
        for step in 0..STEPS {
            let temperature = hottest * (1.0 - 0.7 * step as f32 / STEPS as f32);
            // Drawn as u32, so that every platform draws the same.
            let a = self.used[random.u32(..self.used.len() as u32) as usize] as usize;
            let b = random.u32(..26) as usize;
            let allowance = -temperature * random.f32().max(f32::MIN_POSITIVE).ln();
            alphabet.swap(a, b);
            match self.letter_cost(&alphabet, cost + allowance as u32) {
                Some(accepted) => cost = accepted,
                None => alphabet.swap(a, b),
            }
            best = best.min((cost, alphabet));
        }
        best.1
    }

    fn fit(&self, alphabet: &Alphabet) -> Fit {
        let plain = self.text.symbols.iter().map(|&s| substituted(s, alphabet));
        self.model.fit_in(self.language, &self.text.with(plain.collect()))
    }

    fn cost(&self, alphabet: &Alphabet) -> f32 {
        key_bits(alphabet, &self.used) - self.fit(alphabet).gain
    }

    /// The best alphabet near this one, and its closest rival, so that the judge sees any doubt.
    fn refine(&self, mut alphabet: Alphabet) -> Vec<Alphabet> {
        let mut cost = self.cost(&alphabet);
        let mut rival = Shortlist::new(1);
        for _ in 0..MAX_REFINING_PASSES {
            let before = cost;
            let limit = self.letter_cost(&alphabet, u32::MAX).unwrap_or(0)
                + (HOPELESS_BITS * EIGHTHS) as u32;
            rival = Shortlist::new(1);
            for (&a, b) in self.used.iter().flat_map(|a| (0..26).map(move |b| (a, b))) {
                let mut other = alphabet;
                other.swap(a as usize, b as usize);
                if (b <= a && self.used.contains(&b)) || self.letter_cost(&other, limit).is_none() {
                    continue;
                }
                let other_cost = self.cost(&other);
                if other_cost < cost {
                    alphabet = other;
                    cost = other_cost;
                } else {
                    rival.offer(other_cost, || other);
                }
            }
            if cost == before {
                break;
            }
        }
        rival.into_items().chain([alphabet]).collect()
    }
}
