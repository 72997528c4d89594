//! A passage as a dossier holds it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::corpus::Flow;
use crate::retrieval::{Collection, Place};
use crate::text::sentences::{is_unfinished, sentences};
use crate::tier::Tier;

/// How much of a long passage is kept on each side of its quote, in bytes.
const SURROUNDINGS: usize = 1_500;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Evidence {
    /// The passage's id.
    pub id: String,
    /// Verbatim from the passage.
    pub quote: String,
    pub source: String,
    pub location: String,
    pub tier: Tier,
    pub title: Option<String>,
    pub speaker: Option<String>,
    /// The scene of a script.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scene: Option<String>,
    #[serde(default)]
    pub flow: Flow,
    /// It may be a comment or code in a format that is not known.
    #[serde(default)]
    pub looks_like_code: bool,
    pub found_by: Round,
    /// The passage's text or, of a long one, the part around the quote.
    pub passage: String,
    /// The end of the passage before, where that leaves its sentence unfinished.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lead_in: Option<String>,
    /// The ciphers in the passage that were solved.
    pub decoded: Vec<SolvedCipher>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Round {
    /// The question's own words.
    Question,
    /// Names that the first round turned up.
    Names,
    /// Denials, reversals and opposites.
    Counter,
    /// Ciphers and what they say.
    Cipher,
    /// A further search: for a link of an argument, for a draft's statement, or by a language model.
    Further,
}

/// What a cipher says. The plaintext is the solver's work, and never a quote.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Reading")]
pub(crate) struct SolvedCipher {
    pub ciphertext: String,
    pub plaintext: String,
}

impl Evidence {
    /// False for an option that the player is offered, and for what may be code.
    pub(crate) fn states_something(&self) -> bool {
        self.flow != Flow::Choice && !self.looks_like_code
    }

    /// `quote` is a part of the passage's text.
    pub(crate) fn new(collection: &Collection, place: Place, quote: &str, found_by: Round) -> Self {
        let passage = collection.passage(place);
        Self {
            id: passage.id.clone(),
            quote: quote.to_owned(),
            source: passage.source.clone(),
            location: passage.location.clone(),
            tier: collection.tier(place),
            title: passage.title.clone(),
            speaker: passage.speaker.clone(),
            scene: passage.scene.clone(),
            flow: passage.flow,
            looks_like_code: passage.looks_like_code,
            found_by,
            passage: around(quote, &passage.text).to_owned(),
            lead_in: lead_in(collection, place),
            decoded: Vec::new(),
        }
    }

    /// Its passage, its heading, its speaker and what its ciphers say.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        let plaintexts = self.decoded.iter().map(|cipher| &cipher.plaintext);
        [&self.passage]
            .into_iter()
            .chain(&self.title)
            .chain(&self.speaker)
            .chain(plaintexts)
            .map(String::as_str)
    }

    /// A part of the passage as the models read it.
    pub(crate) fn with_heading(&self, text: &str) -> String {
        let parts = [self.title.as_deref(), self.speaker.as_deref(), Some(text)];
        parts.into_iter().flatten().collect::<Vec<_>>().join(": ")
    }
}

fn lead_in(collection: &Collection, place: Place) -> Option<String> {
    let own = collection.passage(place);
    let before = collection.passage(place.checked_sub(1)?);
    let last = &before.text[sentences(&before.text).pop()?];
    let is_same_text =
        before.source == own.source && before.title == own.title && before.speaker == own.speaker;
    (is_same_text && is_unfinished(last)).then(|| last.to_owned())
}

/// The text around a quote, in whole sentences: half of one could say the opposite of the whole.
fn around<'t>(quote: &str, text: &'t str) -> &'t str {
    let at = questline_report::locate(quote, text).map_or(0, |bytes| bytes.start);
    let mut start = at;
    let mut end = at + quote.len();
    for sentence in sentences(text) {
        if sentence.end + SURROUNDINGS > at && sentence.start < at + quote.len() + SURROUNDINGS {
            start = start.min(sentence.start);
            end = end.max(sentence.end);
        }
    }
    text.get(start..end).unwrap_or(text)
}
