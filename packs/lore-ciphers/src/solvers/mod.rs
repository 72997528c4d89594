//! Each solver proposes a few sets of layers. All do a fixed amount of work.

mod ascii_shift;
mod columns;
mod encodings;
mod guess;
mod keywords;
mod puzzle;
mod shortlist;
mod small_keys;
mod substitution;
mod vigenere;

pub(crate) use ascii_shift::ascii_shift;
pub(crate) use columns::{columnar, skip};
pub(crate) use encodings::encodings;
pub(crate) use guess::Guess;
pub(crate) use keywords::{keywords, playfair};
pub(crate) use puzzle::{Keywords, Puzzle};
pub(crate) use small_keys::{rail_fence, small_keys};
pub(crate) use substitution::substitution;
pub(crate) use vigenere::{other_tableaus, vigenere, vigenere_with_fence};
