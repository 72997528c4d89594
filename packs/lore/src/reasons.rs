//! Why a verdict was given, and by what method.

use questline_messages::{Text, messages};

use crate::continuity::check::Check;
use crate::corpus::Flow;
use crate::theory::evidence::Evidence;
use crate::theory::hypothesis::{Hypothesis, Origin};
use crate::theory::judgement::Method;
use crate::theory::speech::is_one_speaker;
use crate::theory::verdict::Verdict;
use crate::tier::Tier;

messages!(mod text = "reasons");

pub(crate) const DISCLOSURE: Text = text::DISCLOSURE;

/// What a hypothesis's verdict rests on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Basis {
    /// Canon's narration, or several characters.
    Canon,
    OneCharacter,
    /// Lines that only some players reach.
    Branch,
    Joined,
    /// A model's unsure reading of canon.
    Tentative,
    /// Other tiers, ciphers, or nothing.
    Indirect,
}

pub(crate) fn basis(hypothesis: &Hypothesis, trail: &[Evidence]) -> Basis {
    let judged =
        hypothesis.judgements.iter().filter_map(|own| Some((own, trail.get(own.evidence)?)));
    let canon: Vec<_> =
        judged.filter(|(own, item)| item.tier == Tier::Canon && own.plaintext.is_none()).collect();
    let is_said_by = |speaker| {
        let mut all = canon.iter();
        all.all(|(own, item)| own.is_spoken && is_one_speaker(item.speaker.as_deref(), speaker))
    };
    match canon.first() {
        None => Basis::Indirect,
        Some((first, _)) if first.method == Method::Joined => Basis::Joined,
        Some((_, first)) if is_said_by(first.speaker.as_deref()) => Basis::OneCharacter,
        Some(_) if canon.iter().all(|(_, item)| item.flow == Flow::Branch) => Basis::Branch,
        Some(_) if hypothesis.verdict == Verdict::Supported => Basis::Tentative,
        Some(_) => Basis::Canon,
    }
}

pub(crate) fn of_check(check: &Check) -> Text {
    if check.conflicts.is_empty() { text::NO_CONFLICTS } else { text::CONFLICTS }
}

pub(crate) fn reason(lead: Option<&Hypothesis>, trail: &[Evidence], is_answered: bool) -> Text {
    let is_open = lead.is_some_and(|lead| lead.label == Origin::Answer);
    let basis = lead.map(|lead| basis(lead, trail));
    match lead.map(|lead| lead.verdict).unwrap_or_default() {
        Verdict::Confirmed | Verdict::Supported if basis == Some(Basis::OneCharacter) => {
            text::SPOKEN
        }
        Verdict::Confirmed | Verdict::Contradicted if basis == Some(Basis::Branch) => text::BRANCH,
        Verdict::Supported if basis == Some(Basis::Tentative) => text::TENTATIVE,
        Verdict::Supported if basis == Some(Basis::Joined) => text::JOINED,
        Verdict::Contradicted if basis == Some(Basis::Joined) => text::JOINED_AGAINST,
        Verdict::Undetermined if is_answered => text::ANSWERED,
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
