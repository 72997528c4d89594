//! Finds and removes classical ciphers and encodings, with or without a key.
//!
//! The entry points, which follow these types, are
//! `decode(&Request) -> Result<Decoded, Error>` and
//! `cipher_like(&str) -> Vec<Range<usize>>` (byte ranges).

mod api;

pub use api::{Candidate, Decoded, Error, Key, MAX_TEXT_CHARS, MAX_WORDLIST, Request, Step};
