//! Finds an encoding, even under a reversal, a shift or a rail fence.

use super::guess::{Guess, MAX_RAILS};
use crate::layer::Layer;

/// A short text decodes to printable bytes by chance, under one of the many outer layers that are tried.
const MIN_CHARS_UNDER_A_LAYER: usize = 12;

pub(crate) fn encodings(text: &str, room: usize, keyed: &[Layer]) -> Vec<Guess> {
    let mut found = Vec::new();
    // A text that decodes as it stands has no other layer over its encoding.
    let mut is_bytes = false;
    for outer in outer_layers(text, keyed).iter().filter(|guess| guess.layers.len() < room) {
        let is_simple = outer.layers.is_empty() || outer.layers == [Layer::REVERSE];
        if !is_simple && is_bytes {
            break;
        }
        let bare = outer.apply(text);
        for encoding in Layer::encodings() {
            // Codes such as Morse decode whatever is done to them, which shows nothing.
            let is_telling = matches!(encoding, Layer::Bytes(_));
            if (is_telling || is_simple) && encoding.remove(&bare).is_some() {
                is_bytes |= is_telling && outer.layers.is_empty();
                found.push(outer.then(&Guess { layers: vec![encoding], bits: 0.0 }));
            }
        }
    }
    // A square's key changes nothing in the text's form.
    let squares = keyed.iter().filter(|layer| matches!(layer, Layer::Polybius(_)) && room > 0);
    found.extend(squares.map(|square| Guess::of(square.clone(), 0.0)));
    found
}

fn outer_layers(text: &str, keyed: &[Layer]) -> Vec<Guess> {
    let mut outer_layers = vec![Guess::default(), Guess::reverse()];
    if text.len() >= MIN_CHARS_UNDER_A_LAYER {
        outer_layers.push(Guess::of(Layer::ROT47, 1.0));
    }
    let is_prose = text.contains(['.', '!', '?', '\'', '"']) || !text.is_ascii();
    if is_prose || text.len() < MIN_CHARS_UNDER_A_LAYER {
        return outer_layers;
    }
    outer_layers.extend(keyed.iter().map(|layer| Guess::of(layer.clone(), 0.0)));
    if text.contains(char::is_alphabetic) {
        let alphabets = || (1..26).map(|b| Guess::affine(1, b)).chain([Guess::affine(25, 25)]);
        outer_layers.extend(alphabets());
        outer_layers.extend(alphabets().map(|alphabet| Guess::reverse().then(&alphabet)));
    }
    outer_layers.extend((2..=MAX_RAILS).map(|rails| Guess::fence(rails, 0, true)));
    outer_layers
}
