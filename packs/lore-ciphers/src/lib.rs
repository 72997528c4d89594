//! Finds and removes classical ciphers and encodings, with or without a key.

mod api;

use std::ops::Range;

pub use api::{Candidate, Decoded, Error, Key, MAX_TEXT_CHARS, MAX_WORDLIST, Request, Step};

/// Decodes a text. So far only Base64 is recognised.
pub fn decode(request: &Request) -> Result<Decoded, Error> {
    if request.text.trim().is_empty() {
        return Err(Error::Empty);
    }
    let plaintext = base64(request.text.trim());
    let step = |output| Step { cipher: "base64".into(), key: None, output };
    let steps = plaintext.clone().map(step).into_iter().collect();
    Ok(Decoded { plaintext, steps, candidates: Vec::new() })
}

/// The byte ranges of the cipher-like strings in some prose.
pub fn cipher_like(text: &str) -> Vec<Range<usize>> {
    let words = text.split_whitespace().filter(|word| word.len() >= 16 && base64(word).is_some());
    let range = |word: &str| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    };
    words.map(range).collect()
}

fn base64(text: &str) -> Option<String> {
    String::from_utf8(data_encoding::BASE64.decode(text.as_bytes()).ok()?).ok()
}
