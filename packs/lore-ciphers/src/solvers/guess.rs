//! What a solver proposes, and what it costs to name.

use crate::layer::Layer;
use crate::transposition::Transposition;

/// The cost of saying which cipher a layer is.
const LAYER_BITS: f32 = 2.0;
pub(super) const MAX_RAILS: usize = 12;

/// Layers to remove, outermost first, and the cost of naming them with their keys.
#[derive(Clone, Default)]
pub(crate) struct Guess {
    pub(crate) layers: Vec<Layer>,
    pub(crate) bits: f32,
}

impl Guess {
    pub(super) fn of(layer: Layer, key_bits: f32) -> Self {
        Self { layers: vec![layer], bits: LAYER_BITS + key_bits }
    }

    pub(super) fn affine(a: u8, b: u8) -> Self {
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

    pub(super) fn reverse() -> Self {
        Self::of(Layer::REVERSE, 0.0)
    }

    pub(super) fn fence(rails: usize, offset: usize, keeps_spaces: bool) -> Self {
        let offset_bits = if offset == 0 { 0.0 } else { 4.0 + (2.0 * rails as f32).log2() };
        let fence = Transposition::RailFence { rails, offset, keeps_spaces };
        Self::of(Layer::Transposition(fence), 1.0 + (rails as f32).log2() + offset_bits)
    }

    pub(super) fn then(&self, inner: &Self) -> Self {
        Self { layers: [&self.layers[..], &inner.layers].concat(), bits: self.bits + inner.bits }
    }

    pub(super) fn apply(&self, text: &str) -> String {
        let remove = |text: String, layer: &Layer| layer.remove(&text).unwrap_or(text);
        self.layers.iter().fold(text.to_owned(), remove)
    }
}
