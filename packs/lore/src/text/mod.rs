//! English and Vietnamese prose as words, search terms, sentences and names.

pub(crate) mod aliases;
pub(crate) mod lexicon;
pub(crate) mod names;
pub(crate) mod sentences;
pub(crate) mod terms;
mod words;

pub(crate) use self::words::{
    SLOT, STRUCK_OUT, is_struck_out, is_verbatim, lower, spaced, word_ranges, words,
};
