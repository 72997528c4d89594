//! The rules that turn stances into a verdict. Only canon's plain text confirms or contradicts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use super::hypothesis::{Hypothesis, Judgement, Origin, Stance};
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
struct Voice<'a> {
    stance: Stance,
    standing: Standing,
    speaker: Option<&'a str>,
    quote: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Canon,
    /// Developers' words, datamined text, and a solved cipher in any of those or in canon.
    Indirect,
    Community,
}

fn voices<'a>(
    judgements: &'a [Judgement],
    trail: &'a [Evidence],
) -> impl Iterator<Item = Voice<'a>> {
    judgements.iter().filter_map(|judged| {
        let item = trail.get(judged.evidence)?;
        let standing = match item.tier {
            Tier::Community => Standing::Community,
            Tier::Canon if judged.plaintext.is_none() => Standing::Canon,
            _ => Standing::Indirect,
        };
        Some(Voice {
            stance: judged.stance,
            standing,
            speaker: item.speaker.as_deref(),
            quote: &judged.quote,
        })
    })
}

pub(crate) fn weigh(judgements: &[Judgement], trail: &[Evidence]) -> (Verdict, Confidence) {
    let voices: Vec<_> = voices(judgements, trail).collect();
    let verdict = decide(&voices);
    let stance = match verdict {
        Verdict::Undetermined => return (verdict, Confidence::None),
        Verdict::Contested | Verdict::Supported => return (verdict, Confidence::Low),
        Verdict::Confirmed => Stance::For,
        Verdict::Contradicted => Stance::Against,
    };
    let canon: Vec<_> = voices.iter().filter(|voice| voice.standing == Standing::Canon).collect();
    let is_disputed =
        voices.iter().any(|voice| voice.stance != stance && voice.standing == Standing::Indirect);
    let is_narrated = canon.iter().any(|voice| voice.speaker.is_none());
    let is_repeated = canon.iter().any(|voice| voice.quote != canon[0].quote);
    let has_two_speakers = canon.iter().any(|voice| voice.speaker != canon[0].speaker);
    let confidence = if is_disputed || !(is_narrated || has_two_speakers) {
        Confidence::Low
    } else if is_narrated && is_repeated {
        Confidence::High
    } else {
        Confidence::Medium
    };
    (verdict, confidence)
}

fn decide(voices: &[Voice]) -> Verdict {
    let sides = |standing| {
        [Stance::For, Stance::Against].map(|stance| {
            voices.iter().any(|voice| (voice.standing, voice.stance) == (standing, stance))
        })
    };
    // Narration outranks indirect evidence. A character's word does not: characters lie.
    let is_narrated =
        voices.iter().any(|voice| voice.standing == Standing::Canon && voice.speaker.is_none());
    match (sides(Standing::Canon), sides(Standing::Indirect)) {
        ([true, true], _) => Verdict::Contested,
        ([true, false], [_, true]) | ([false, true], [true, _]) if !is_narrated => {
            Verdict::Contested
        }
        ([true, false], _) => Verdict::Confirmed,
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
            let shifted =
                voices(judgements, trail).filter_map(|voice| match voice.stance == side {
                    true => Some(Voice { standing: Standing::Canon, ..voice }),
                    false => voice.speaker.is_none().then_some(voice),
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

/// The position of the hypothesis whose verdict is the report's: the stated theory, or else the best answer.
pub(crate) fn leader(hypotheses: &[Hypothesis]) -> Option<usize> {
    let is_asked = |label| !matches!(label, Origin::Denial | Origin::Rival);
    let asked = hypotheses.iter().enumerate().filter(|(_, hypothesis)| is_asked(hypothesis.label));
    // To rule out a suspect of our own is no answer to "who".
    let answers = asked
        .filter(|(_, own)| own.label == Origin::Theory || own.verdict != Verdict::Contradicted);
    answers
        .rev()
        .max_by_key(|(_, hypothesis)| (hypothesis.verdict, hypothesis.confidence))
        .map(|found| found.0)
}
