//! Each solver proposes a few sets of layers. All do a fixed amount of work.

mod encodings;
mod keywords;
mod small_keys;
mod substitution;
mod vigenere;

pub(crate) use encodings::encodings;
pub(crate) use keywords::{Keywords, keywords};
pub(crate) use small_keys::{rail_fence, small_keys};
pub(crate) use substitution::substitution;
pub(crate) use vigenere::{vigenere, vigenere_with_fence};

use crate::language::Reader;
use crate::layer::{Cipher, Layer};
use crate::transposition::Transposition;

/// The cost of saying which cipher a layer is.
const LAYER_BITS: f32 = 2.0;
const MAX_RAILS: usize = 12;

pub(crate) struct Puzzle<'a> {
    pub(crate) text: &'a str,
    /// How many more layers there may be.
    pub(crate) room: usize,
    pub(crate) reader: &'a Reader,
    pub(crate) keywords: &'a Keywords,
    /// The user's key, for each cipher that it fits.
    pub(crate) keyed: &'a [Layer],
    pub(crate) required: Option<Cipher>,
}

/// Layers to remove, outermost first, and the cost of naming them with their keys.
#[derive(Clone, Default)]
pub(crate) struct Guess {
    pub(crate) layers: Vec<Layer>,
    pub(crate) bits: f32,
}

impl Guess {
    fn of(layer: Layer, key_bits: f32) -> Self {
        Self { layers: vec![layer], bits: LAYER_BITS + key_bits }
    }

    fn affine(a: u8, b: u8) -> Self {
        match (a, b) {
            (1, 0) => Self::default(),
            (25, 25) => Self::of(Layer::ATBASH, 0.0),
            (1, 3 | 13) => Self::of(Layer::Affine { a, b }, 2.0),
            (1, _) => Self::of(Layer::Affine { a, b }, 5.0),
            // Atbash together with a shift.
            (25, _) => Self::of(Layer::Affine { a, b }, 7.0),
            _ => Self::of(Layer::Affine { a, b }, 9.0),
        }
    }

    fn reverse() -> Self {
        Self::of(Layer::REVERSE, 0.0)
    }

    fn fence(rails: usize, offset: usize, keeps_spaces: bool) -> Self {
        let offset_bits = if offset == 0 { 0.0 } else { 4.0 + (2.0 * rails as f32).log2() };
        let fence = Transposition::RailFence { rails, offset, keeps_spaces };
        Self::of(Layer::Transposition(fence), 1.0 + (rails as f32).log2() + offset_bits)
    }

    fn then(&self, inner: &Self) -> Self {
        Self { layers: [&self.layers[..], &inner.layers].concat(), bits: self.bits + inner.bits }
    }

    fn apply(&self, text: &str) -> String {
        let remove = |text: String, layer: &Layer| layer.remove(&text).unwrap_or(text);
        self.layers.iter().fold(text.to_owned(), remove)
    }
}

/// Keeps the cheapest few of many things.
struct Shortlist<T> {
    size: usize,
    entries: Vec<(f32, T)>,
}

impl<T> Shortlist<T> {
    fn new(size: usize) -> Self {
        Self { size, entries: Vec::with_capacity(size + 1) }
    }

    fn offer(&mut self, cost: f32, make: impl FnOnce() -> T) {
        if self.entries.get(self.size - 1).is_none_or(|(worst, _)| cost < *worst) {
            let place = self.entries.partition_point(|(other, _)| *other <= cost);
            self.entries.insert(place, (cost, make()));
            self.entries.truncate(self.size);
        }
    }

    fn into_items(self) -> impl Iterator<Item = T> {
        self.entries.into_iter().map(|(_, item)| item)
    }
}
