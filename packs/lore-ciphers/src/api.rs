//! What goes into the solver and what comes out.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The longest text or key, in characters.
pub const MAX_TEXT_CHARS: usize = 100_000;
/// The most entries in a word list.
pub(crate) const MAX_WORDLIST: usize = 50_000;

/// A text to decode, with whatever is known about it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// The ciphertext.
    pub text: String,
    /// The outermost cipher, such as `caesar` or `base64`. Absent or `auto`: find it.
    #[serde(default)]
    pub cipher: Option<String>,
    /// The key. Absent: find it.
    #[serde(default)]
    pub key: Option<Key>,
    /// Names from the game, likeliest first. They are tried as keys and count as words.
    #[serde(default)]
    pub wordlist: Vec<String>,
}

impl Request {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let key = self.key.as_ref().map(Key::to_string).unwrap_or_default();
        let sizes = [
            ("text", self.text.chars().count(), MAX_TEXT_CHARS, "characters"),
            ("key", key.chars().count(), MAX_TEXT_CHARS, "characters"),
            ("word list", self.wordlist.len(), MAX_WORDLIST, "entries"),
        ];
        for (what, size, limit, unit) in sizes {
            if size > limit {
                return Err(Error::TooLong { what, limit, unit });
            }
        }
        if self.text.trim().is_empty() {
            return Err(Error::Empty);
        }
        Ok(())
    }
}

/// A key: a shift, a number of rails, a keyword, an affine `a,b` or a cipher alphabet.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Key {
    /// A shift or a number of rails.
    Number(i64),
    /// Any key, as text.
    Text(String),
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// The outcome of a search.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Decoded {
    /// The message, or null when no reading is convincing.
    pub plaintext: Option<String>,
    /// The layers that were removed, outermost first. Empty when `plaintext` is null.
    pub steps: Vec<Step>,
    /// Under a recovered alphabet, the words with a letter that no other word has. `Max` may as well be `Jax`.
    /// Under a code with one sign for several letters, the unknown words that have such a letter.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unsure_words: Vec<String>,
    /// Lower-ranked guesses, best first. They are not findings.
    pub candidates: Vec<Candidate>,
}

/// One layer removed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    /// The cipher's name, as a request spells it.
    pub cipher: String,
    /// The key that enciphered this layer, as a request spells it.
    pub key: Option<String>,
    /// The text under this layer.
    pub output: String,
}

/// A guess that was not convincing, or not the best.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Candidate {
    /// What the guess reads as.
    pub plaintext: String,
    /// The layers that it removed, outermost first.
    pub steps: Vec<Step>,
    /// Bits by which the guess reads better than random letters, less the bits spent on its keys.
    pub score: f64,
}

/// Why a request was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is nothing to decode.
    #[error("the text is empty: give the ciphertext to decode")]
    Empty,
    /// A part of the request is over its limit.
    #[error("the {what} is too long: the limit is {limit} {unit}")]
    TooLong {
        /// The part of the request.
        what: &'static str,
        /// The most that it may hold.
        limit: usize,
        /// What the limit counts.
        unit: &'static str,
    },
    /// No cipher has this name.
    #[error("unknown cipher {name:?}: use auto or one of {known}")]
    UnknownCipher {
        /// The start of the name that was given.
        name: String,
        /// The names that exist, joined by commas.
        known: String,
    },
    /// The key is not of the form that the cipher takes.
    #[error("the key does not fit {cipher}: give {expected}")]
    BadKey {
        /// The cipher's name.
        cipher: &'static str,
        /// What its key looks like.
        expected: &'static str,
    },
    /// The named cipher cannot be removed from the text.
    #[error(
        "the text is not {cipher}, or what it encodes is not text: leave the cipher out to search"
    )]
    NotThisCipher {
        /// The cipher's name.
        cipher: &'static str,
    },
}
