//! The template: which sections an intent and an analysis type call for, and in what order.

use questline_core::plan::Intent;
use questline_core::request::Language;
use questline_report::{Role, Section};

use super::Material;
use crate::manifest::{CIPHER, ENTITIES, TIMELINE};
use crate::tier::Tier;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Topic {
    Verdict,
    Disclosure,
    Comparison,
    Working,
    Hypotheses,
    Actions,
    Tier(Tier),
    Ciphers,
    Entities,
    Timeline,
    Risks,
    Scenarios,
    Search,
    Files,
    Background,
    Passages,
}

pub(super) fn topics(material: &Material) -> Vec<Topic> {
    let (spec, findings) = (&material.run.spec, material.findings);
    let mut topics = vec![Topic::Verdict, Topic::Disclosure];
    topics.extend_from_slice(match spec.decision.intent {
        Intent::Risk => &[Topic::Risks, Topic::Scenarios],
        Intent::Compare => &[Topic::Comparison],
        Intent::Explain => &[Topic::Working],
        Intent::Standard | Intent::Degraded => &[],
    });
    topics.extend(match spec.decision.analysis_type.as_str() {
        CIPHER => Some(Topic::Ciphers),
        TIMELINE => Some(Topic::Timeline),
        ENTITIES => Some(Topic::Entities),
        _ => None,
    });
    let has_evidence = !findings.evidence_trail.is_empty();
    let is_supplied = |tier: Tier| spec.request.files.iter().any(|file| file.role == tier.name());
    let tiers = Tier::ALL.map(|tier| (Topic::Tier(tier), tier == Tier::Canon || is_supplied(tier)));
    let body =
        [(Topic::Hypotheses, true), (Topic::Actions, true)].into_iter().chain(tiers).chain([
            (Topic::Ciphers, !findings.ciphers.read.is_empty() || findings.ciphers.in_corpus > 0),
            (Topic::Entities, has_evidence),
            (Topic::Timeline, has_evidence),
            (Topic::Risks, true),
            (Topic::Scenarios, true),
            (Topic::Search, true),
            (Topic::Files, !findings.mystery_sources.is_empty()),
            (Topic::Background, true),
            (Topic::Passages, has_evidence),
        ]);
    for (topic, applies) in body {
        if applies && !topics.contains(&topic) {
            topics.push(topic);
        }
    }
    topics
}

impl Topic {
    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Verdict => ("verdict", "Verdict", "Kết luận"),
            Self::Disclosure => ("disclosure", "Disclosure", "Lưu ý về giới hạn"),
            Self::Comparison => ("comparison", "Side by side", "So sánh"),
            Self::Working => ("working", "How the verdict was reached", "Cách đi đến kết luận"),
            Self::Hypotheses => ("hypotheses", "Competing hypotheses", "Các giả thuyết cạnh tranh"),
            Self::Actions => ("actions", "What would settle it", "Điều gì sẽ phân định"),
            Self::Tier(Tier::Canon) => ("canon", "Canon evidence", "Bằng chứng chính thống"),
            Self::Tier(Tier::Developer) => (
                "developer",
                "Developers' words (not canon)",
                "Lời nhà phát triển (không chính thống)",
            ),
            Self::Tier(Tier::Datamined) => {
                ("datamined", "Datamined text (not canon)", "Dữ liệu khai thác (không chính thống)")
            }
            Self::Tier(Tier::Community) => (
                "community",
                "Community speculation (not canon)",
                "Suy đoán của cộng đồng (không chính thống)",
            ),
            Self::Ciphers => ("ciphers", "Ciphers", "Mật mã"),
            Self::Entities => ("entities", "Who appears with whom", "Ai xuất hiện cùng ai"),
            Self::Timeline => ("timeline", "Timeline", "Dòng thời gian"),
            Self::Risks => ("risks", "Key risks", "Rủi ro chính"),
            Self::Scenarios => ("scenarios", "Scenarios", "Các kịch bản"),
            Self::Search => {
                ("search", "How the corpus was searched", "Cách tìm kiếm trong kho văn bản")
            }
            Self::Files => ("files", "How the files were read", "Cách đọc các tệp"),
            Self::Background => ("background", "What published work says", "Các nghiên cứu nói gì"),
            Self::Passages => ("passages", "The passages", "Các đoạn văn"),
        }
    }

    pub(super) fn id(self) -> &'static str {
        self.words().0
    }

    pub(super) fn empty_section(self, language: Language) -> Section {
        let (id, english, vietnamese) = self.words();
        let role = match self {
            Self::Disclosure => Role::Disclosure,
            Self::Actions => Role::Recommendation,
            Self::Background => Role::Background,
            _ => Role::Finding,
        };
        Section::new(id, language.pick(english, vietnamese), role, Vec::new())
    }
}
