//! The template: which sections an intent and an analysis type call for, and in what order.

use questline_core::plan::{Decision, Intent};
use questline_core::request::Language;
use questline_report::{Role, Section};

use crate::findings::{ABUSE, QUALITY, QUEUE, RATING};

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

    pub(super) const fn id(self) -> &'static str {
        match self {
            Self::Quality => "quality",
            Self::Rating => "rating",
            Self::Queue => "queue",
            Self::Abuse => "abuse",
        }
    }

    pub(super) fn place(self) -> &'static str {
        match self {
            Self::Quality => QUALITY,
            Self::Rating => RATING,
            Self::Queue => QUEUE,
            Self::Abuse => ABUSE,
        }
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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Topic {
    Verdict,
    Disclosure,
    Actions,
    Risks,
    Working,
    Comparison,
    Stated,
    Part(Part),
    Scenarios,
    Files,
    Background,
}

pub(super) fn topics(decision: &Decision, has_stated_values: bool, has_files: bool) -> Vec<Topic> {
    let (intent, mut topics) = (decision.intent, vec![Topic::Verdict, Topic::Disclosure]);
    topics.extend_from_slice(match intent {
        Intent::Risk => &[Topic::Risks, Topic::Scenarios, Topic::Actions],
        Intent::Compare => &[Topic::Comparison, Topic::Actions],
        Intent::Explain => &[Topic::Working, Topic::Actions],
        Intent::Standard | Intent::Degraded => &[Topic::Actions],
    });
    topics.extend(has_stated_values.then_some(Topic::Stated));
    topics.extend(Part::in_order(&decision.analysis_type).map(Topic::Part));
    if intent != Intent::Risk {
        topics.extend([Topic::Risks, Topic::Scenarios]);
    }
    topics.extend(has_files.then_some(Topic::Files));
    topics.push(Topic::Background);
    topics
}

impl Topic {
    pub(super) fn empty_section(self, language: Language) -> Section {
        let (id, english, vietnamese) = match self {
            Self::Verdict => ("verdict", "Verdict", "Kết luận"),
            Self::Disclosure => ("disclosure", "Disclosure", "Lưu ý về giới hạn"),
            Self::Actions => ("actions", "What to do", "Việc nên làm"),
            Self::Risks => ("risks", "Key risks", "Rủi ro chính"),
            Self::Working => ("working", "How the verdict was reached", "Cách đi đến kết luận"),
            Self::Comparison => ("comparison", "Side by side", "So sánh"),
            Self::Stated => ("stated", "Stated values (not measured)", "Giá trị đã nêu (chưa đo)"),
            Self::Part(part @ Part::Quality) => (part.id(), "Match quality", "Chất lượng trận"),
            Self::Part(part @ Part::Rating) => (part.id(), "Rating systems", "Hệ thống xếp hạng"),
            Self::Part(part @ Part::Queue) => (part.id(), "Queue", "Hàng chờ"),
            Self::Part(part @ Part::Abuse) => (part.id(), "Smurfs and abuse", "Smurf và gian lận"),
            Self::Scenarios => ("scenarios", "Scenarios", "Các kịch bản"),
            Self::Files => ("files", "How the files were read", "Cách đọc các tệp"),
            Self::Background => ("background", "What published work says", "Các nghiên cứu nói gì"),
        };
        let role = match self {
            Self::Disclosure => Role::Disclosure,
            Self::Actions => Role::Recommendation,
            Self::Background => Role::Background,
            _ => Role::Finding,
        };
        Section::new(id, language.pick(english, vietnamese), role, Vec::new())
    }
}
