//! Finds an encoding, even under a reversal, a shift or a rail fence.

use super::{Guess, MAX_RAILS};
use crate::layer::Layer;

/// A short text decodes to printable bytes by chance, under one disguise of many.
const MIN_DISGUISED_CHARS: usize = 12;

pub(crate) fn encodings(text: &str, room: usize, keyed: &[Layer]) -> Vec<Guess> {
    let mut found = Vec::new();
    // A text that decodes as it stands wears no further disguise.
    let mut is_bytes = false;
    for disguise in disguises(text, keyed).iter().filter(|guess| guess.layers.len() < room) {
        let is_simple = disguise.layers.is_empty() || disguise.layers == [Layer::REVERSE];
        if !is_simple && is_bytes {
            break;
        }
        let bare = disguise.apply(text);
        for encoding in Layer::encodings() {
            // Morse and A1Z26 decode whatever is done to them, which shows nothing.
            let is_telling = matches!(encoding, Layer::Bytes(_));
            if (is_telling || is_simple) && encoding.remove(&bare).is_some() {
                is_bytes |= is_telling && disguise.layers.is_empty();
                found.push(disguise.then(&Guess { layers: vec![encoding], bits: 0.0 }));
            }
        }
    }
    found
}

fn disguises(text: &str, keyed: &[Layer]) -> Vec<Guess> {
    let mut disguises = vec![Guess::default(), Guess::reverse()];
    let is_prose = text.contains(['.', '!', '?', '\'', '"']) || !text.is_ascii();
    if is_prose || text.len() < MIN_DISGUISED_CHARS {
        return disguises;
    }
    disguises.extend(keyed.iter().map(|layer| Guess::of(layer.clone(), 0.0)));
    if text.contains(char::is_alphabetic) {
        let alphabets = || (1..26).map(|b| Guess::affine(1, b)).chain([Guess::affine(25, 25)]);
        disguises.extend(alphabets());
        disguises.extend(alphabets().map(|alphabet| Guess::reverse().then(&alphabet)));
    }
    disguises.extend((2..=MAX_RAILS).map(|rails| Guess::fence(rails, 0, true)));
    disguises
}
