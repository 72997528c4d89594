//! `questline decode`.

use clap::Args;
use questline_core::pack::Registry;
use serde::Deserialize;
use serde_json::json;

use super::exit::Exit;
use super::output;
use crate::Error;

#[derive(Args)]
#[command(after_help = "Example:\n  questline decode \"Wkh odps zhqw gdun ehiruh plgqljkw\"")]
pub(super) struct Decode {
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// Its kind, if you know it, such as vigenere
    #[arg(long)]
    cipher: Option<String>,
    /// Its key, if you know it
    #[arg(long, allow_negative_numbers = true)]
    key: Option<String>,
    /// A name to try as a key
    #[arg(long)]
    word: Vec<String>,
    /// Print the plaintext, the steps and the other candidates as JSON
    #[arg(long)]
    json: bool,
}

impl Decode {
    /// Finding nothing is an answer, not a failure.
    pub(super) fn execute(self, registry: &Registry) -> Result<Exit, Error> {
        let request = json!({"text": self.text, "cipher": self.cipher, "key": self.key, "wordlist": self.word});
        let answer = registry.tools().call("cipher_decode", &request).map_err(Error::invalid)?;
        if self.json {
            return output::json_line(&answer).map(|_| Exit::Ok);
        }
        let Decoded { plaintext, steps, unsure_words, candidates } =
            Decoded::deserialize(&answer).map_err(Error::failed)?;
        output::line(plaintext.as_deref().unwrap_or("No plaintext was found."))?;
        for (number, Step { cipher, key }) in (1..).zip(steps) {
            output::line(format_args!(
                "  step {number}: {cipher}{}",
                key.map(|key| format!(", key {key}")).unwrap_or_default()
            ))?;
        }
        if !unsure_words.is_empty() {
            output::line(format_args!(
                "  guessed, since each has a letter that no other word has: {}",
                unsure_words.join(", ")
            ))?;
        }
        for guess in candidates.iter().filter(|_| plaintext.is_none()) {
            output::line(format_args!("  a weak guess: {}", guess.plaintext))?;
        }
        Ok(Exit::Ok)
    }
}

#[derive(Deserialize)]
struct Decoded {
    plaintext: Option<String>,
    steps: Vec<Step>,
    #[serde(default)]
    unsure_words: Vec<String>,
    candidates: Vec<Guess>,
}

#[derive(Deserialize)]
struct Step {
    cipher: String,
    key: Option<String>,
}

#[derive(Deserialize)]
struct Guess {
    plaintext: String,
}
