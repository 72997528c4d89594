//! Transpositions without a key: annealing on the order of columns, and every stride of a skip.

use super::guess::Guess;
use super::puzzle::Puzzle;
use super::shortlist::Shortlist;
use crate::judge::{self, JUDGED_SYMBOLS};
use crate::language::{self, EIGHTHS, Quadgrams, WordModel, sayable};
use crate::layer::Layer;
use crate::letters::{GAP, LETTER_BITS, Letters, is_grouped, symbol};
use crate::transposition::{Transposition, are_coprime, characters, column_order};

const MIN_LETTERS: usize = 12;
const MAX_COLUMNS: usize = 12;
const MIN_ROWS: usize = 3;
const SAMPLE_SYMBOLS: usize = 120;
const STRIDE_SAMPLE_SYMBOLS: usize = 60;
/// Annealing starts once for every two columns, and each time takes this many steps for each column.
const STEPS_A_COLUMN: usize = 120;
/// No wrong width saves this many bits a symbol, so wider ones need not be tried.
const SOLVED_RATE: f32 = 1.6;
/// A text whose vowels and consonants take turns this well has not been shuffled.
const UNSHUFFLED_BITS: f32 = 10.0;
/// How many characters on either side of a start are read to judge it.
const CUT_CONTEXT: usize = 16;
const SHORTLIST: usize = 8;

/// A text as a transposition sees it, with or without its spaces.
struct Layout {
    characters: Vec<char>,
    symbols: Vec<u8>,
    keeps_spaces: bool,
    table: &'static Quadgrams,
}

/// No layouts when the text lacks a language's letter frequencies, which any transposition keeps.
fn layouts(text: &str) -> Vec<Layout> {
    let letters = Letters::of(text.chars(), JUDGED_SYMBOLS);
    let count = letters.counts().iter().sum::<u32>() as usize;
    let [in_english, in_vietnamese] = judge::frequency_gains(&letters);
    if count < MIN_LETTERS || text.len() > JUDGED_SYMBOLS || in_english.max(in_vietnamese) <= 0.0 {
        return Vec::new();
    }
    if sayable::gain_over_shuffle(&letters) > UNSHUFFLED_BITS {
        return Vec::new();
    }
    let language = language::all()[usize::from(in_vietnamese > in_english)];
    let lengths: Vec<usize> = text.split_whitespace().map(|group| group.chars().count()).collect();
    let ways: &[bool] =
        if is_grouped(&lengths) || lengths.len() == 1 { &[false] } else { &[true, false] };
    let layout = |&keeps_spaces: &bool| {
        let characters = characters(text, keeps_spaces);
        let symbols = characters.iter().map(|&c| symbol(c).unwrap_or(GAP)).collect();
        Layout { characters, symbols, keeps_spaces, table: language.quadgrams(keeps_spaces) }
    };
    ways.iter().map(layout).collect()
}

impl Layout {
    /// The cost of the symbols at these places, in eighths of a bit. `None` once it passes `limit`.
    fn cost(&self, places: impl Iterator<Item = usize>, limit: u32) -> Option<u32> {
        let mut previous = GAP;
        let symbols = places.map(|place| self.symbols[place]).filter(|&symbol| {
            let is_read = symbol != GAP || (self.keeps_spaces && previous != GAP);
            previous = symbol;
            is_read
        });
        self.table.total_within(symbols, |_| limit)
    }

    /// A cost as bits over those of random letters, so that samples of any length compare.
    fn bits_over_chance(&self, cost: u32, sample: usize) -> f32 {
        cost as f32 / EIGHTHS - sample.min(self.symbols.len()) as f32 * LETTER_BITS
    }
}

pub(crate) fn skip(puzzle: &Puzzle) -> Vec<Guess> {
    let mut guesses = Vec::new();
    for layout in layouts(puzzle.text) {
        let length = layout.symbols.len();
        let mut best = Shortlist::new(1);
        for stride in (2..length - 1).filter(|&stride| are_coprime(stride, length)) {
            let places =
                (0..length.min(STRIDE_SAMPLE_SYMBOLS)).map(|index| index * stride % length);
            best.offer(layout.cost(places, u32::MAX).unwrap_or(u32::MAX) as f32, || stride);
        }
        let reads = |&(cost, _): &(f32, usize)| {
            layout.bits_over_chance(cost as u32, STRIDE_SAMPLE_SYMBOLS) < 0.0
        };
        for (_, stride) in best.entries.into_iter().filter(reads) {
            let bits = 3.0 + (length as f32).log2();
            for (start, start_bits) in starts(&layout.characters, stride, puzzle.model) {
                let skip = Transposition::Skip { stride, start, keeps_spaces: layout.keeps_spaces };
                guesses.push(Guess::of(Layer::Transposition(skip), bits + start_bits));
            }
        }
    }
    guesses
}

/// Every start gives the same loop of text, so each comes with the bits needed to name it.
fn starts(characters: &[char], stride: usize, model: &WordModel) -> Vec<(usize, f32)> {
    let length = characters.len();
    let place = |index: usize| index * stride % length;
    let gain = |indexes: std::ops::Range<usize>| {
        let text: String = indexes.map(|index| characters[place(index)]).collect();
        judge::fit(&text, model).gain
    };
    // Where the end of the message meets its start, a full stop touches a capital.
    let follows_a_stop = |&index: &usize| {
        characters[place(index)].is_uppercase()
            && matches!(characters[place(index - 1)], '.' | '!' | '?')
    };
    let indexes = CUT_CONTEXT..CUT_CONTEXT + length;
    if let [only] = indexes.clone().filter(follows_a_stop).collect::<Vec<_>>()[..] {
        return vec![(place(only), 2.0)];
    }
    // Otherwise the two usual starts must beat the places where a cut does least harm.
    let mut best_cuts = Shortlist::new(2);
    for index in indexes {
        let first = index - CUT_CONTEXT;
        let end = index + CUT_CONTEXT;
        best_cuts.offer(gain(first..end) - gain(first..index) - gain(index..end), || place(index));
    }
    let others = best_cuts.into_items().map(|start| (start, (length as f32).log2()));
    [(0, 0.0), (stride - 1, 0.0)].into_iter().chain(others).collect()
}

pub(crate) fn columnar(puzzle: &Puzzle) -> Vec<Guess> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut guesses = Vec::new();
    for layout in layouts(puzzle.text) {
        let length = layout.symbols.len();
        let mut shortlist = Shortlist::new(SHORTLIST);
        for width in 2..=MAX_COLUMNS.min(length / MIN_ROWS) {
            let order_bits: f32 = (1..=width).map(|columns| (columns as f32).log2()).sum();
            let bits = 3.0 + order_bits;
            for (cost, order) in layout.best_orders(width, &mut random) {
                let columns = Transposition::Columns { order, keeps_spaces: layout.keeps_spaces };
                let guess = || Guess::of(Layer::Transposition(columns), bits);
                shortlist.offer(layout.bits_over_chance(cost, SAMPLE_SYMBOLS) + bits, guess);
            }
            if shortlist.entries[0].0 < -SOLVED_RATE * length.min(SAMPLE_SYMBOLS) as f32 {
                break;
            }
        }
        guesses.extend(shortlist.into_items());
    }
    guesses
}

impl Layout {
    fn order_cost(&self, order: &[usize], limit: u32) -> Option<u32> {
        self.cost(column_order(self.symbols.len(), order).take(SAMPLE_SYMBOLS), limit)
    }

    /// The best order, and its rotations. Those read almost as well, so the judge must see them.
    fn best_orders(&self, width: usize, random: &mut fastrand::Rng) -> Vec<(u32, Vec<usize>)> {
        let restarts = (0..width.div_ceil(2)).map(|_| self.anneal(width, random));
        let Some((_, mut order)) = restarts.min() else { return Vec::new() };
        let mut orders = Vec::new();
        for _ in 0..width {
            orders.push((self.order_cost(&order, u32::MAX).unwrap_or(u32::MAX), order.clone()));
            order.rotate_left(1);
        }
        orders
    }

    fn anneal(&self, width: usize, random: &mut fastrand::Rng) -> (u32, Vec<usize>) {
        // Drawn as u32, so that every platform draws the same.
        let below = |random: &mut fastrand::Rng, end: usize| random.u32(..end as u32) as usize;
        let mut order: Vec<usize> = (0..width).collect();
        for last in 1..width {
            order.swap(last, below(random, last + 1));
        }
        let mut cost = u32::MAX / 2;
        let mut best = (cost, order.clone());
        let mut other = order.clone();
        let steps = STEPS_A_COLUMN * width;
        for step in 0..steps {
            other.copy_from_slice(&order);
            let first = below(random, width - 1);
            let last = first + 1 + below(random, width - first - 1);
            if random.bool() {
                other.swap(first, last);
            } else {
                // Columns that already fit together move as one.
                other[first..=last].rotate_left(1 + below(random, last - first));
            }
            let temperature = 10.0 * EIGHTHS * (1.0 - 0.8 * step as f32 / steps as f32);
            let allowance = -temperature * random.f32().max(f32::MIN_POSITIVE).ln();
            if let Some(accepted) = self.order_cost(&other, cost + allowance as u32) {
                cost = accepted;
                order.copy_from_slice(&other);
                if cost < best.0 {
                    best = (cost, order.clone());
                }
            }
        }
        best
    }
}
