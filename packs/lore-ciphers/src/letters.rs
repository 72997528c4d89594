//! Text as the solvers see it: letters numbered from 0, and gaps between words.

use unicode_normalization::char::{decompose_canonical, is_combining_mark};

pub(crate) const GAP: u8 = 26;
/// A letter whose part of the key is not chosen yet.
pub(crate) const UNKNOWN: u8 = 27;
/// Added to a letter with a diacritic, which ciphers leave as it is.
pub(crate) const FIXED: u8 = 32;
pub(crate) const LETTER_BITS: f32 = 4.7;

/// A cipher letter's plain letter.
pub(crate) type Alphabet = [u8; 26];

pub(crate) fn symbol(c: char) -> Option<u8> {
    let number = |c: char| c.to_ascii_lowercase() as u8 - b'a';
    match c {
        'a'..='z' | 'A'..='Z' => Some(number(c)),
        '\'' | '’' => None,
        _ if c.is_ascii() => Some(GAP),
        _ if is_combining_mark(c) => None,
        'đ' | 'Đ' => Some(FIXED + number('d')),
        _ => {
            let mut base = None;
            decompose_canonical(c, |part| base = base.or(Some(part)));
            Some(base.filter(char::is_ascii_alphabetic).map_or(GAP, |base| FIXED + number(base)))
        }
    }
}

/// The letters of a name or a key, without diacritics.
pub(crate) fn folded(text: &str) -> Vec<u8> {
    text.chars().filter_map(symbol).filter(|&s| s != GAP).map(|s| s % FIXED).collect()
}

pub(crate) fn spelled(letters: &[u8]) -> String {
    letters.iter().map(|letter| char::from(b'A' + letter)).collect()
}

/// The opening of a text. Every word ends in one gap.
#[derive(Clone)]
pub(crate) struct Letters {
    pub(crate) symbols: Vec<u8>,
    /// Whether the gaps look like those between words, and not like groups of five.
    pub(crate) is_spaced: bool,
}

impl Letters {
    pub(crate) fn of(text: impl IntoIterator<Item = char>, limit: usize) -> Self {
        let mut symbols = Vec::new();
        for symbol in text.into_iter().filter_map(symbol) {
            if symbol != GAP || symbols.last().is_some_and(|&last| last != GAP) {
                symbols.push(symbol);
            }
            if symbols.len() >= limit {
                break;
            }
        }
        if symbols.last() != Some(&GAP) {
            symbols.push(GAP);
        }
        let lengths: Vec<usize> = words(&symbols).map(<[u8]>::len).collect();
        let is_spaced = !is_grouped(&lengths) && symbols.len() <= 11 * lengths.len();
        Self { symbols, is_spaced }
    }

    /// What the letter model reads: gaps are kept only where they mean something.
    pub(crate) fn stream(&self, limit: usize) -> Vec<u8> {
        self.symbols.iter().copied().filter(|&s| self.is_spaced || s != GAP).take(limit).collect()
    }

    /// How often each cipher letter occurs.
    pub(crate) fn counts(&self) -> [u32; 26] {
        let mut counts = [0; 26];
        self.symbols.iter().filter(|&&s| s < GAP).for_each(|&s| counts[s as usize] += 1);
        counts
    }

    pub(crate) fn with(&self, symbols: Vec<u8>) -> Self {
        Self { symbols, is_spaced: self.is_spaced }
    }
}

/// Whether these are the lengths of even groups. In a long text, punctuation may break a few.
pub(crate) fn is_grouped(lengths: &[usize]) -> bool {
    let [whole @ .., _] = lengths else { return false };
    let count = |size: usize| whole.iter().filter(|&&length| length == size).count();
    match whole.len() {
        ..3 => false,
        few @ 3..10 => count(whole[0]) == few,
        many => count(whole[0]) == many || (5..=6).any(|size| 4 * count(size) >= 3 * many),
    }
}

pub(crate) fn words(symbols: &[u8]) -> impl Iterator<Item = &[u8]> {
    symbols.split(|&s| s == GAP).filter(|word| !word.is_empty())
}

pub(crate) fn substituted(symbol: u8, alphabet: &Alphabet) -> u8 {
    alphabet.get(symbol as usize).copied().unwrap_or(symbol)
}

/// The chance that two letters drawn from the counts are the same, times 26.
/// Random letters give 1, and a language about 1.7 under any one alphabet.
pub(crate) fn coincidence(counts: &[u32; 26]) -> f32 {
    let total: f32 = counts.iter().sum::<u32>() as f32;
    let pairs: f32 = counts.iter().map(|&n| n as f32 * (n as f32 - 1.0)).sum();
    26.0 * pairs / (total * (total - 1.0)).max(1.0)
}
