//! What a solver is given.

use crate::language::WordModel;
use crate::layer::{Cipher, Layer};
use crate::letters::folded;

const MAX_KEY_LETTERS: usize = 200;

/// Each key with its cost, which grows with its place in the list.
pub(crate) struct Keywords(pub(super) Vec<(Vec<u8>, f32)>);

impl Keywords {
    pub(crate) fn new(wordlist: &[String]) -> Self {
        let mut keys = Vec::new();
        for (place, name) in wordlist.iter().enumerate() {
            let bits = 2.0 + 1.2 * (1.0 + place as f32).log2();
            keys.push((folded(name), bits));
            if name.contains(' ') {
                keys.extend(name.split(' ').take(6).map(|word| (folded(word), bits + 2.0)));
            }
        }
        keys.retain(|(key, _)| (2..=MAX_KEY_LETTERS).contains(&key.len()));
        Self(keys)
    }
}

/// A text to solve, with all that is known about it.
pub(crate) struct Puzzle<'a> {
    pub(crate) text: &'a str,
    /// How many more layers there may be.
    pub(crate) room: usize,
    pub(crate) model: &'a WordModel,
    pub(crate) keywords: &'a Keywords,
    /// The user's key, for each cipher that it fits.
    pub(crate) keyed: &'a [Layer],
    pub(crate) required: Option<Cipher>,
}
