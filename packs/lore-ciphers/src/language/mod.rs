//! English and Vietnamese, as models that price a text in bits.
//! `scripts/build_cipher_languages.py` writes the data and describes its layout.

mod fit;
mod lexicon;
mod models;
mod quadgrams;
pub(crate) mod sayable;
mod trie;

pub(crate) use fit::{Fit, WordModel, chance_bits};
pub(crate) use models::{ENGLISH, Language, all};
pub(crate) use quadgrams::{EIGHTHS, Quadgrams};
