//! Fills each section of the outline.

use questline_pack::names::KNOWLEDGE;
use questline_report::{Section, at};

use super::outline::{self, Topic};
use super::parts::Parts;
use super::{clues, continuity, hypotheses, opening, passages, working};
use crate::skills::knowledge::KnowledgeEvidence;

pub(super) fn all(parts: &Parts) -> Vec<Section> {
    outline::topics(parts).into_iter().map(|topic| section(parts, topic)).collect()
}

fn section(parts: &Parts, topic: Topic) -> Section {
    let Parts { material, advisor, .. } = parts;
    let mut section = topic.heading().over(Vec::new(), material.language());
    section.blocks = match topic {
        Topic::Answer => opening::answer(parts),
        Topic::Verdict => opening::verdict(parts),
        Topic::Disclosure => opening::disclosure(parts),
        Topic::Actions => opening::points(parts, &at!(advisor.remediation)),
        Topic::Risks => opening::points(parts, &at!(advisor.key_risks)),
        Topic::Scenarios => opening::scenarios(parts),
        Topic::Hypotheses => [hypotheses::each(parts), hypotheses::proposed(parts)].concat(),
        Topic::Comparison => hypotheses::side_by_side(parts),
        Topic::Working => working::rules(parts),
        Topic::Search => working::searches(parts),
        Topic::Files => working::files(parts),
        Topic::Tier(tier) => passages::of_tier(parts, tier),
        Topic::Passages => passages::all(parts),
        Topic::Findings => continuity::findings(parts),
        Topic::Changes => continuity::changes(parts),
        Topic::Ciphers => clues::ciphers(parts),
        Topic::Timeline => clues::timeline(parts),
        Topic::Entities => clues::entities(parts),
        Topic::Background => {
            let knowledge = material.output::<KnowledgeEvidence>(KNOWLEDGE);
            material.background(&at!(knowledge.gap_fill_finds), &at!(knowledge.knowledge_gaps))
        }
    };
    section
}
