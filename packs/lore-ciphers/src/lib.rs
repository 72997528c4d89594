//! Finds and removes classical ciphers and encodings, with or without a key.
//!
//! Solvers propose layers to remove. A judge then counts the bits by which each result reads
//! better than chance, less the bits spent on choosing its ciphers and keys.
//!
//! [`decode`] takes a [`Request`] and gives a [`Decoded`], whose plaintext is absent when no result
//! is convincing. [`cipher_like`] finds the strings in prose that are worth decoding.
//!
//! ```
//! use questline_ciphers::{Request, decode};
//!
//! let decoded = decode(&Request { text: "Wkh grru lv rshq.".into(), ..Request::default() })?;
//! assert_eq!(decoded.plaintext.as_deref(), Some("The door is open."));
//! assert_eq!(decoded.steps[0].cipher, "caesar");
//! # Ok::<(), questline_ciphers::Error>(())
//! ```

#![warn(missing_docs)]

mod acrostic;
mod api;
mod bytes;
mod codes;
mod judge;
mod keys;
mod language;
mod layer;
mod letters;
mod scan;
mod search;
mod solvers;
mod spelling;
mod tableau;
mod transposition;

#[cfg(test)]
mod evaluation;
#[cfg(test)]
mod tests;

pub use api::{Candidate, Decoded, Error, Key, MAX_TEXT_CHARS, Request, Step};
use layer::Cipher;
pub use scan::cipher_like;
use search::Search;

/// Decodes a text through up to three layers. The same request always gives the same answer.
pub fn decode(request: &Request) -> Result<Decoded, Error> {
    request.check()?;
    let cipher = Cipher::named(request.cipher.as_deref().unwrap_or_default())?;
    let key = request.key.as_ref().map(Key::to_string).filter(|key| !key.trim().is_empty());
    let search = Search::new(&request.wordlist);
    match (cipher, key) {
        (Some(cipher), key) if key.is_some() || !cipher.needs_key() => {
            let variants = keys::layers(cipher, key.as_deref())?;
            search
                .under(&request.text, variants)
                .ok_or(Error::NotThisCipher { cipher: cipher.name() })
        }
        (cipher, key) => Ok(search.blind(&request.text, cipher, key.as_deref())),
    }
}
