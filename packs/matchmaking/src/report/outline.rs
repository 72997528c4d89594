//! The template: which sections an intent and an analysis type call for, and in what order.

use questline_core::plan::{Decision, Intent};
use questline_messages::messages;
use questline_pack::headings;
use questline_report::{Heading, at};

use super::competition;
use super::outputs::Outputs;
use super::{player, to_log};

messages!(mod text = "outline");

/// A component of core analysis.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Quality,
    Rating,
    Queue,
    Abuse,
}

impl Part {
    /// The one that the analysis type names comes first.
    pub(crate) fn in_order(analysis_type: &str) -> [Self; 4] {
        let mut parts = [Self::Quality, Self::Rating, Self::Queue, Self::Abuse];
        parts.sort_by_key(|part| part.id() != analysis_type);
        parts
    }

    /// The id of its section, and the name of its analysis type.
    pub(crate) const fn id(self) -> &'static str {
        match self {
            Self::Quality => "quality",
            Self::Rating => "rating",
            Self::Queue => "queue",
            Self::Abuse => "abuse",
        }
    }

    /// With the places in the analysis for which its section is the evidence.
    fn heading(self) -> Heading {
        let (title, places): (_, &[&str]) = match self {
            Self::Quality => (
                text::QUALITY,
                &["/match_quality/", "/decision/lopsided_share", "/decision/lobby_spread"],
            ),
            Self::Rating => (text::RATING, &["/rating_system/"]),
            Self::Queue => (text::QUEUE, &["/queue_tuning/", "/decision/wait_"]),
            Self::Abuse => (text::ABUSE, &["/smurf_detection/"]),
        };
        Heading::new(self.id(), title).explaining(places)
    }

    /// Its topics in the knowledge base, the main one first.
    pub(crate) fn topics(self) -> &'static [&'static str] {
        match self {
            Self::Quality => &["match-quality", "premades", "churn"],
            Self::Rating => &["rating", "evaluation", "cold-start"],
            Self::Queue => &["queue", "latency"],
            Self::Abuse => &["smurf"],
        }
    }
}

/// What a section is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Topic {
    Answer,
    Player,
    Verdict,
    Disclosure,
    Actions,
    Risks,
    Working,
    SideBySide,
    Comparison,
    Competition,
    Stated,
    Part(Part),
    ToLog,
    Scenarios,
    Files,
    Background,
}

pub(super) fn topics(decision: &Decision, outputs: &Outputs) -> Vec<Topic> {
    let Outputs { requirements, analysis, .. } = outputs;
    let has_comparison = at!(analysis.comparison).exists();
    let mut topics = vec![Topic::Answer];
    if at!(analysis.player).exists() {
        topics.push(Topic::Player);
    }
    if has_comparison {
        topics.push(Topic::Comparison);
    }
    topics.extend([Topic::Verdict, Topic::Disclosure]);
    if at!(analysis.competition).exists() {
        topics.push(Topic::Competition);
    }
    topics.extend_from_slice(match decision.intent {
        Intent::Risk => &[Topic::Risks, Topic::Scenarios, Topic::Actions],
        Intent::Compare if has_comparison => &[Topic::Actions],
        Intent::Compare => &[Topic::SideBySide, Topic::Actions],
        Intent::Explain => &[Topic::Working, Topic::Actions],
        Intent::Standard | Intent::Degraded => &[Topic::Actions],
    });
    if !at!(requirements.stated).is_empty() {
        topics.push(Topic::Stated);
    }
    topics.extend(Part::in_order(&decision.analysis_type).map(Topic::Part));
    if !to_log::wanted(analysis).is_empty() {
        topics.push(Topic::ToLog);
    }
    if decision.intent != Intent::Risk {
        topics.extend([Topic::Risks, Topic::Scenarios]);
    }
    if outputs.has_log() || at!(analysis.tickets).exists() {
        topics.push(Topic::Files);
    }
    topics.push(Topic::Background);
    topics
}

impl Topic {
    pub(super) fn heading(self) -> Heading {
        match self {
            Self::Answer => headings::ANSWER,
            Self::Player => player::HEADING.explaining(&["/player/"]),
            Self::Verdict => headings::VERDICT,
            Self::Disclosure => headings::DISCLOSURE,
            Self::Actions => headings::ACTIONS,
            Self::Risks => headings::RISKS,
            Self::Working => headings::WORKING,
            Self::SideBySide => headings::COMPARISON,
            Self::Comparison => Heading::new("change", text::CHANGE).explaining(&["/comparison/"]),
            Self::Competition => competition::HEADING.explaining(&["/competition/"]),
            Self::Stated => Heading::new("stated", text::STATED).explaining(&["/rules_of_thumb/"]),
            Self::Part(part) => part.heading(),
            Self::ToLog => to_log::HEADING,
            Self::Scenarios => headings::SCENARIOS,
            Self::Files => headings::FILES.explaining(&["/log/", "/tickets/"]),
            Self::Background => headings::BACKGROUND,
        }
    }
}
