//! Why a verdict was given, and by what method.

use questline_messages::{Text, messages};

use crate::theory::evidence::Evidence;
use crate::theory::hypothesis::{Hypothesis, Origin};
use crate::theory::verdict::Verdict;

messages!(mod text = "reasons");

pub(crate) const DISCLOSURE: Text = text::DISCLOSURE;

pub(crate) fn reason(lead: Option<&Hypothesis>, trail: &[Evidence]) -> Text {
    let is_open = lead.is_some_and(|lead| lead.label == Origin::Answer);
    match lead.map(|lead| lead.verdict).unwrap_or_default() {
        Verdict::Confirmed => text::CONFIRMED,
        Verdict::Contradicted => text::CONTRADICTED,
        Verdict::Supported => text::SUPPORTED,
        Verdict::Contested => text::CONTESTED,
        Verdict::Undetermined if trail.is_empty() => text::NO_PASSAGE,
        Verdict::Undetermined if is_open => text::OPEN_QUESTION,
        Verdict::Undetermined => text::UNSETTLED,
    }
}

pub(crate) fn methodology(semantic: bool) -> Text {
    if semantic { text::method::SEMANTIC } else { text::method::WORDS }
}
