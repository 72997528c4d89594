//! What a check finds.

use questline_messages::Words;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words::KIN;
use crate::text::lexicon::lists::{LOCATIVE, dates};
use crate::theory::claim::{Claim, mentions, numbers};
use crate::theory::framing::has;
use crate::theory::rivals::word_before;

/// A statement of the new text that canon contradicts. The hypothesis at the same position has canon's quotes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Conflict {
    /// The id of the new text's passage.
    pub draft_id: String,
    pub kind: Kind,
    /// The sentence, verbatim from the new text.
    pub quote: String,
    pub source: String,
    pub location: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ConflictKind")]
pub(crate) enum Kind {
    Number,
    Date,
    Family,
    Deed,
    Place,
    Alive,
    Fact,
}

pub(super) fn is_year(number: &str) -> bool {
    matches!(number.len(), 3 | 4) && number.bytes().all(|byte| byte.is_ascii_digit())
}

impl Kind {
    /// By what the statement has and canon's quote lacks.
    pub(super) fn of(claim: &Claim, canon: &str) -> Self {
        let stated = numbers(canon);
        let own_number = numbers(claim.text)
            .into_iter()
            .find(|number| !stated.is_empty() && !stated.contains(number));
        let own_name = claim.names.iter().rfind(|name| !mentions(canon, name));
        let follows =
            |word: &str, list: Words| list.all().contains(&&*word_before(claim.text, word));
        match (own_number, own_name) {
            (Some(number), _)
                if is_year(number)
                    && (follows(number, LOCATIVE) || follows(number, dates::YEAR)) =>
            {
                Self::Date
            }
            (Some(_), _) => Self::Number,
            _ if has(claim.text, &KIN) => Self::Family,
            (_, Some(name)) if follows(name, LOCATIVE) => Self::Place,
            (_, Some(_)) if claim.names.len() > 1 => Self::Deed,
            _ => Self::Fact,
        }
    }
}
