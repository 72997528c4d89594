//! The ciphers that a run meets: those that the user gives, and those in the question and the corpus.

use questline_ciphers::{Decoded, Request, Step, cipher_like};
use questline_core::outcome::Failure;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::retrieval::{Collection, Place};

/// The most strings from the corpus that one run tries.
pub(crate) const MOST_FROM_CORPUS: usize = 40;
/// Longer strings in a corpus are data, such as an embedded image.
const LONGEST_IN_CORPUS: usize = 4_000;
const MOST_KEYS: usize = 2_000;

pub(crate) type Solver<'a> = dyn FnMut(Request) -> Result<Decoded, Failure> + 'a;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Cipher {
    pub ciphertext: String,
    /// Null when no reading is convincing.
    pub plaintext: Option<String>,
    pub steps: Vec<Step>,
    /// Words of the plaintext that the cipher does not settle.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unsure_words: Vec<String>,
    /// Its passage's position in the evidence trail. Null for one that the user gave.
    pub evidence: Option<usize>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Ciphers {
    /// All that the user gave, and the corpus's solved ones.
    pub read: Vec<Cipher>,
    /// How many cipher-like strings the corpus has, and how many of them were tried.
    pub in_corpus: usize,
    pub tried: usize,
}

/// Solves ciphers, trying the corpus's names as keys.
pub(super) struct CipherReader<'a, 's> {
    solve: &'a mut Solver<'s>,
    keys: Vec<String>,
}

impl<'a, 's> CipherReader<'a, 's> {
    pub(super) fn new(collection: &Collection, solve: &'a mut Solver<'s>) -> Self {
        let names = collection.names().into_iter();
        Self { solve, keys: names.take(MOST_KEYS).map(str::to_owned).collect() }
    }

    fn read(&mut self, text: &str, nearby: &[&str]) -> Result<Cipher, Failure> {
        let wordlist =
            nearby.iter().map(|&name| name.to_owned()).chain(self.keys.clone()).collect();
        let Decoded { plaintext, steps, unsure_words, .. } =
            (self.solve)(Request { text: text.to_owned(), wordlist, ..Request::default() })?;
        Ok(Cipher { ciphertext: text.to_owned(), plaintext, steps, unsure_words, evidence: None })
    }

    pub(super) fn given(
        &mut self,
        collection: &Collection,
        question: &str,
        candidates: &[String],
    ) -> Result<Vec<Cipher>, Failure> {
        let mut texts: Vec<_> = candidates.iter().map(String::as_str).collect();
        for text in cipher_like(question).into_iter().map(|range| &question[range]) {
            if !texts.contains(&text) {
                texts.push(text);
            }
        }
        texts.into_iter().map(|text| self.read(text, &collection.names_in(question))).collect()
    }

    /// Tries the corpus's strings, first those in or beside the passages `found`, and gives the solved ones.
    pub(super) fn in_corpus(
        &mut self,
        collection: &Collection,
        found: &[Place],
        account: &mut Ciphers,
    ) -> Result<Vec<(Place, Cipher)>, Failure> {
        let mut spots: Vec<_> = collection.ciphers().collect();
        account.in_corpus = spots.len();
        spots.retain(|(_, range)| range.len() <= LONGEST_IN_CORPUS);
        spots.sort_by_cached_key(|(place, _)| {
            found.iter().map(|other| other.abs_diff(*place).min(2)).min()
        });
        let mut solved = Vec::new();
        for (place, range) in spots.into_iter().take(MOST_FROM_CORPUS) {
            let text = &collection.passage(place).text;
            let cipher = self.read(&text[range], &collection.names_in(text))?;
            account.tried += 1;
            if cipher.plaintext.is_some() {
                solved.push((place, cipher));
            }
        }
        Ok(solved)
    }
}
