//! How well a text reads as words.

use super::models::{self, ENGLISH, Language};
use super::quadgrams::EIGHTHS;
use super::trie::Trie;
use crate::letters::{GAP, LETTER_BITS, Letters, UNKNOWN, folded, words};

/// The cost of saying that a word is in no list, before spelling it.
const UNLISTED_BITS: f32 = 6.0;
/// In text without spaces, the cost of saying where such a word ends.
const BOUNDARY_BITS: f32 = 3.0;
/// The cost of saying that a word is an arbitrary string. It caps the harm that one can do.
const GIBBERISH_BITS: f32 = 14.0;
const MIN_NAME_LETTERS: usize = 3;
const MAX_NAME_LETTERS: usize = 64;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Fit {
    /// Bits saved over random letters.
    pub(crate) gain: f32,
    pub(crate) letters: usize,
    /// Letters inside known words.
    pub(crate) known: usize,
}

impl Fit {
    pub(crate) fn rate(self) -> f32 {
        self.gain / self.letters.max(1) as f32
    }

    pub(crate) fn coverage(self) -> f32 {
        self.known as f32 / self.letters.max(1) as f32
    }

    fn better(self, other: Self) -> Self {
        if other.gain > self.gain { other } else { self }
    }
}

/// The cost of a word of random letters, whose length is as likely as in real text.
pub(crate) fn chance_bits(letters: usize) -> f32 {
    const LENGTH_BITS: [f32; 8] = [0.0, 4.3, 2.5, 2.2, 2.3, 3.0, 3.6, 3.9];
    let length = LENGTH_BITS.get(letters).copied().unwrap_or(letters.min(20) as f32 * 0.7 - 1.0);
    length + letters as f32 * LETTER_BITS
}

/// Reads in both languages, and knows the game's names.
pub(crate) struct WordModel {
    names: Trie,
    name_bits: f32,
}

/// The cheapest way to read a text up to some letter.
#[derive(Clone, Copy)]
struct Path {
    bits: f32,
    known: usize,
    last_word: Option<u32>,
}

impl Path {
    const NONE: Self = Self { bits: f32::INFINITY, known: 0, last_word: None };

    fn offer(&mut self, other: Self) {
        if other.bits < self.bits {
            *self = other;
        }
    }
}

impl WordModel {
    pub(crate) fn new(wordlist: &[String]) -> Self {
        let mut names: Vec<Vec<u8>> =
            wordlist.iter().flat_map(|n| n.split([' ', '-'])).map(folded).collect();
        names.retain(|name| (MIN_NAME_LETTERS..=MAX_NAME_LETTERS).contains(&name.len()));
        names.sort_unstable();
        names.dedup();
        let name_bits = UNLISTED_BITS + (names.len().max(16) as f32).log2();
        Self { names: Trie::new(&names.iter().map(Vec::as_slice).collect::<Vec<_>>()), name_bits }
    }

    /// Whether a word is one of the game's names, or in either language's list.
    pub(crate) fn knows(&self, word: &str) -> bool {
        let word = folded(word);
        let is_listed = |language: &&Language| language.lexicon.trie.find(&word).is_some();
        self.names.find(&word).is_some() || models::all().iter().any(is_listed)
    }

    pub(crate) fn fit(&self, text: &Letters) -> Fit {
        let [english, vietnamese] = models::all().map(|language| self.fit_in(language, text));
        english.better(vietnamese)
    }

    pub(crate) fn fit_in(&self, language: &Language, text: &Letters) -> Fit {
        let spaced = self.spaced(language, &text.symbols);
        let is_one_word = spaced.letters + 1 == text.symbols.len();
        if text.is_spaced && !is_one_word {
            return spaced;
        }
        let letters: Vec<u8> = text.symbols.iter().copied().filter(|&s| s != GAP).collect();
        self.joined(language, &letters).better(spaced)
    }

    fn spaced(&self, language: &Language, symbols: &[u8]) -> Fit {
        let mut fit = Fit::default();
        let mut previous = None;
        for word in words(symbols) {
            let index = language.lexicon.trie.find(word);
            let listed = index.map(|index| language.lexicon.bits(previous, index));
            let named = self.names.find(word).map(|_| self.name_bits);
            let known = listed.into_iter().chain(named).reduce(f32::min);
            // A possessive, whose apostrophe is gone.
            let known = known.or_else(|| {
                let stem = word.strip_suffix(&[b's' - b'a']).filter(|stem| stem.len() > 3)?;
                let named = self.names.find(stem).map(|_| self.name_bits);
                Some(named.or(language.lexicon.word_bits(stem))? + UNLISTED_BITS)
            });
            let bits = known.unwrap_or_else(|| {
                // Names in a Vietnamese game text are mostly foreign.
                let spelling = ENGLISH.quadgrams(true).total(word.iter().copied().chain([GAP]));
                (UNLISTED_BITS + spelling as f32 / EIGHTHS)
                    .min(GIBBERISH_BITS + chance_bits(word.len()))
            });
            fit.gain += chance_bits(word.len()) - bits;
            fit.letters += word.len();
            fit.known += known.map_or(0, |_| word.len());
            previous = index;
        }
        fit
    }

    /// Finds the cheapest division into words.
    fn joined(&self, language: &Language, letters: &[u8]) -> Fit {
        let spelling = ENGLISH.quadgrams(false);
        let mut best = vec![Path::NONE; letters.len() + 1];
        best[0].bits = 0.0;
        // The best path that ends inside an unlisted word, and that word's last letters.
        let mut unlisted = Path::NONE;
        let mut context = [UNKNOWN; 3];
        for (at, &letter) in letters.iter().enumerate() {
            let here = best[at];
            let step = |length, bits, last_word| Path {
                bits: here.bits + bits,
                known: here.known + length,
                last_word,
            };
            for (length, word) in language.lexicon.trie.prefixes(&letters[at..]) {
                best[at + length].offer(step(
                    length,
                    language.lexicon.bits(here.last_word, word),
                    Some(word),
                ));
            }
            for (length, _) in self.names.prefixes(&letters[at..]) {
                best[at + length].offer(step(length, self.name_bits, None));
            }
            let [a, b, c] = context;
            unlisted.bits += 0.3 + spelling.cost([a, b, c, letter]) as f32 / EIGHTHS;
            context = [b, c, letter];
            let fresh = step(
                0,
                UNLISTED_BITS + BOUNDARY_BITS + spelling.alone(letter) as f32 / EIGHTHS,
                None,
            );
            if fresh.bits < unlisted.bits {
                unlisted = fresh;
                context = [UNKNOWN, UNKNOWN, letter];
            }
            best[at + 1].offer(unlisted);
        }
        let Path { bits, known, .. } = best[letters.len()];
        Fit { gain: letters.len() as f32 * LETTER_BITS - bits, letters: letters.len(), known }
    }
}
