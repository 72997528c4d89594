//! The rules that turn stances into a verdict. Only canon's plain text confirms or contradicts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use super::judgement::{Judgement, Method, Stance};
use super::speech::is_one_speaker;
use crate::tier::Tier;

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[schemars(rename = "LoreVerdict")]
pub(crate) enum Verdict {
    Contradicted,
    #[default]
    Undetermined,
    Contested,
    Supported,
    Confirmed,
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Contradicted => "Contradicted",
            Self::Undetermined => "Undetermined",
            Self::Contested => "Contested",
            Self::Supported => "Supported",
            Self::Confirmed => "Confirmed",
        }
    }
}

/// A grade by rule, not a probability.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Confidence {
    #[default]
    None,
    /// The evidence is divided, is not canon, or is one character's word.
    Low,
    /// One canon passage, or several characters.
    Medium,
    /// Two or more different canon statements, not all by characters, and nothing official against them.
    High,
}

/// What a judgement counts for.
#[derive(Clone, Copy)]
struct Testimony<'a> {
    stance: Stance,
    authority: Authority,
    speaker: Option<&'a str>,
    quote: &'a str,
    /// It is the statement's very words, or a model's sure reading of narration.
    can_confirm: bool,
    is_tentative: bool,
    is_retraction: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Authority {
    Canon,
    /// Developers' words, datamined text, a solved cipher in any of those or in canon, and a retraction.
    Indirect,
    Community,
}

fn testimonies<'a>(
    judgements: &'a [Judgement],
    trail: &'a [Evidence],
) -> impl Iterator<Item = Testimony<'a>> {
    judgements.iter().filter_map(|judged| {
        let item = trail.get(judged.evidence)?;
        let authority = match item.tier {
            Tier::Community => Authority::Community,
            Tier::Canon if judged.plaintext.is_none() && judged.method != Method::Retraction => {
                Authority::Canon
            }
            _ => Authority::Indirect,
        };
        let is_weak = judged.is_spoken || judged.method == Method::Joined;
        Some(Testimony {
            can_confirm: judged.method == Method::Wording || !(is_weak || judged.is_tentative),
            is_tentative: judged.is_tentative,
            is_retraction: judged.method == Method::Retraction,
            stance: judged.stance,
            authority,
            // Unnamed speakers count as one, and so do the links of one argument.
            speaker: item
                .speaker
                .as_deref()
                .filter(|_| judged.method != Method::Joined)
                .or(is_weak.then_some("")),
            quote: &judged.quote,
        })
    })
}

pub(crate) fn weigh(judgements: &[Judgement], trail: &[Evidence]) -> (Verdict, Confidence) {
    let testimonies: Vec<_> = testimonies(judgements, trail).collect();
    let verdict = decide(&testimonies);
    let stance = match verdict {
        Verdict::Undetermined => return (verdict, Confidence::None),
        Verdict::Contested | Verdict::Supported => return (verdict, Confidence::Low),
        Verdict::Confirmed => Stance::For,
        Verdict::Contradicted => Stance::Against,
    };
    let canon: Vec<_> =
        testimonies.iter().filter(|testimony| testimony.authority == Authority::Canon).collect();
    let is_disputed = testimonies
        .iter()
        .any(|testimony| testimony.stance != stance && testimony.authority == Authority::Indirect);
    let is_narrated = canon.iter().any(|testimony| testimony.speaker.is_none());
    let is_repeated = canon.iter().any(|testimony| testimony.quote != canon[0].quote);
    let has_two_speakers =
        canon.iter().any(|testimony| !is_one_speaker(testimony.speaker, canon[0].speaker));
    let confidence = if is_disputed || !(is_narrated || has_two_speakers) {
        Confidence::Low
    } else if is_narrated && is_repeated {
        Confidence::High
    } else {
        Confidence::Medium
    };
    (verdict, confidence)
}

fn decide(testimonies: &[Testimony]) -> Verdict {
    let sides = |authority| {
        [Stance::For, Stance::Against].map(|stance| {
            testimonies
                .iter()
                .any(|testimony| (testimony.authority, testimony.stance) == (authority, stance))
        })
    };
    // Narration outranks indirect evidence. A character's word does not: characters lie.
    let is_narrated = testimonies
        .iter()
        .any(|testimony| testimony.authority == Authority::Canon && testimony.speaker.is_none());
    let canon: Vec<_> =
        testimonies.iter().filter(|own| own.authority == Authority::Canon).collect();
    let sure: Vec<_> = canon.iter().filter(|own| !own.is_tentative).collect();
    let can_confirm = canon.iter().any(|own| own.can_confirm)
        || sure.iter().any(|own| !is_one_speaker(own.speaker, sure[0].speaker));
    let is_taken_back = testimonies.iter().any(|testimony| testimony.is_retraction);
    match (sides(Authority::Canon), sides(Authority::Indirect)) {
        ([true, true], _) => Verdict::Contested,
        ([true, false], [_, true]) if is_taken_back => Verdict::Contested,
        ([true, false], [_, true]) | ([false, true], [true, _]) if !is_narrated => {
            Verdict::Contested
        }
        ([true, false], _) if can_confirm => Verdict::Confirmed,
        ([true, false], _) => Verdict::Supported,
        ([false, true], _) => Verdict::Contradicted,
        (_, [_, true]) => Verdict::Contested,
        (_, [true, false]) => Verdict::Supported,
        (_, [false, false]) => Verdict::Undetermined,
    }
}

/// The verdict that a hypothesis would get under other assumptions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "LoreScenarios")]
pub(crate) struct Scenarios {
    /// All that speaks for it is canon, and the characters who speak against it lie.
    pub best: Verdict,
    pub base: Verdict,
    /// All that speaks against it is canon, and the characters who speak for it lie.
    pub worst: Verdict,
}

impl Scenarios {
    pub(crate) fn of(judgements: &[Judgement], trail: &[Evidence]) -> Self {
        let favouring = |side| {
            let shifted = testimonies(judgements, trail).filter_map(|testimony| {
                match testimony.stance == side {
                    true => Some(Testimony {
                        authority: Authority::Canon,
                        can_confirm: true,
                        ..testimony
                    }),
                    false => testimony.speaker.is_none().then_some(testimony),
                }
            });
            decide(&shifted.collect::<Vec<_>>())
        };
        Self {
            best: favouring(Stance::For),
            base: weigh(judgements, trail).0,
            worst: favouring(Stance::Against),
        }
    }
}
