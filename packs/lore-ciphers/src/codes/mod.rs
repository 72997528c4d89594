//! Codes that write each letter as a sign, a number or a word.

pub(crate) mod a1z26;
pub(crate) mod bacon;
pub(crate) mod braille;
mod gaps;
pub(crate) mod morse;
pub(crate) mod multi_tap;
pub(crate) mod nato;
pub(crate) mod runes;
pub(crate) mod square;
pub(crate) mod wingdings;
