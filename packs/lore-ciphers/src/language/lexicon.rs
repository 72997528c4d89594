//! A language's words, and the cost of each after the one before.

use super::quadgrams::EIGHTHS;
use super::trie::Trie;

pub(crate) struct Lexicon {
    pub(super) trie: Trie,
    letters: Vec<u8>,
    /// Word `i` is `letters[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<usize>,
    costs: Vec<u8>,
    backoffs: Vec<u8>,
    /// The words that often follow word `i` are `followers[follower_bounds[i]..[i + 1]]`.
    follower_bounds: Vec<usize>,
    followers: Vec<u32>,
    follower_costs: Vec<u8>,
}

impl Lexicon {
    pub(super) fn new(data: &[u8]) -> Self {
        let numbers = |bytes: &[u8]| -> Vec<u32> {
            bytes.as_chunks().0.iter().map(|number| u32::from_le_bytes(*number)).collect()
        };
        let (length, data) = data.split_at(4);
        let (spellings, data) = data.split_at(numbers(length)[0] as usize);
        let mut letters = Vec::new();
        let mut bounds = Vec::new();
        // A word starts with a byte that counts the letters it shares with the word before.
        for &byte in spellings {
            if byte.is_ascii_lowercase() {
                letters.push(byte - b'a');
            } else {
                let previous = bounds.last().copied().unwrap_or(0);
                bounds.push(letters.len());
                letters.extend_from_within(previous..previous + byte as usize);
            }
        }
        let (costs, data) = data.split_at(bounds.len());
        let (backoffs, pairs) = data.split_at(bounds.len());
        bounds.push(letters.len());
        let (firsts, rest) = pairs.split_at(pairs.len() / 9 * 4);
        let (followers, follower_costs) = rest.split_at(firsts.len());
        let mut follower_bounds = vec![0; bounds.len()];
        for first in numbers(firsts) {
            follower_bounds[first as usize + 1] += 1;
        }
        for word in 1..bounds.len() {
            follower_bounds[word] += follower_bounds[word - 1];
        }
        let words: Vec<&[u8]> = bounds.windows(2).map(|at| &letters[at[0]..at[1]]).collect();
        Self {
            trie: Trie::new(&words),
            letters,
            bounds,
            costs: costs.to_vec(),
            backoffs: backoffs.to_vec(),
            follower_bounds,
            followers: numbers(followers),
            follower_costs: follower_costs.to_vec(),
        }
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = &[u8]> {
        self.bounds.windows(2).map(|at| &self.letters[at[0]..at[1]])
    }

    /// The cost of a word on its own, if it is one.
    pub(crate) fn word_bits(&self, word: &[u8]) -> Option<f32> {
        self.trie.find(word).map(|word| self.bits(None, word))
    }

    pub(super) fn bits(&self, previous: Option<u32>, word: u32) -> f32 {
        let alone = f32::from(self.costs[word as usize]);
        let Some(previous) = previous.map(|index| index as usize) else { return alone / EIGHTHS };
        let start = self.follower_bounds[previous];
        let end = self.follower_bounds[previous + 1];
        match self.followers[start..end].binary_search(&word) {
            Ok(found) => f32::from(self.follower_costs[start + found]) / EIGHTHS,
            Err(_) => (alone + f32::from(self.backoffs[previous])) / EIGHTHS,
        }
    }
}
