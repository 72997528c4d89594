//! The template: which sections an intent and an analysis type call for, and in what order.

use questline_core::plan::Intent;
use questline_messages::{Text, messages};
use questline_pack::headings;
use questline_report::{Heading, Role};

use super::parts::Parts;
use crate::settings::{CIPHER, ENTITIES, TIMELINE};
use crate::tier::Tier;

messages!(mod text = "outline");

pub(super) const TITLE: Text = text::TITLE;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Topic {
    Answer,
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
    Findings,
    Changes,
}

pub(super) fn topics(parts: &Parts) -> Vec<Topic> {
    let Some(check) = &parts.findings.check else { return dossier_topics(parts) };
    let mut topics = vec![Topic::Answer, Topic::Verdict, Topic::Disclosure, Topic::Findings];
    if check.changes.is_some() {
        topics.push(Topic::Changes);
    }
    topics.extend([Topic::Actions, Topic::Risks, Topic::Search, Topic::Files, Topic::Background]);
    if !parts.findings.evidence_trail.is_empty() {
        topics.push(Topic::Passages);
    }
    topics
}

fn dossier_topics(parts: &Parts) -> Vec<Topic> {
    let spec = &parts.material.run.spec;
    let findings = parts.findings;
    let mut topics = vec![Topic::Answer, Topic::Verdict, Topic::Disclosure];
    topics.extend_from_slice(match spec.decision.intent {
        Intent::Risk => &[Topic::Risks, Topic::Scenarios],
        Intent::Compare => &[Topic::Comparison],
        Intent::Explain => &[Topic::Working],
        Intent::Standard | Intent::Degraded => &[],
    });
    match spec.decision.analysis_type.as_str() {
        CIPHER => topics.push(Topic::Ciphers),
        TIMELINE => topics.push(Topic::Timeline),
        ENTITIES => topics.push(Topic::Entities),
        _ => {}
    }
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
    pub(super) fn heading(self) -> Heading {
        match self {
            Self::Answer => headings::ANSWER,
            Self::Verdict => headings::VERDICT,
            Self::Disclosure => headings::DISCLOSURE,
            Self::Comparison => headings::COMPARISON,
            Self::Working => headings::WORKING,
            Self::Hypotheses => Heading::new("hypotheses", text::HYPOTHESES)
                .explaining(&["/hypotheses/", "/answer/short"]),
            Self::Actions => Heading::new("actions", text::ACTIONS).role(Role::Recommendation),
            Self::Tier(Tier::Canon) => Heading::new("canon", text::CANON),
            Self::Tier(Tier::Developer) => Heading::new("developer", text::DEVELOPER),
            Self::Tier(Tier::Datamined) => Heading::new("datamined", text::DATAMINED),
            Self::Tier(Tier::Community) => Heading::new("community", text::COMMUNITY),
            Self::Ciphers => Heading::new("ciphers", text::CIPHERS).explaining(&["/ciphers/"]),
            Self::Entities => Heading::new("entities", text::ENTITIES),
            Self::Timeline => Heading::new("timeline", text::TIMELINE),
            Self::Risks => headings::RISKS,
            Self::Scenarios => headings::SCENARIOS,
            Self::Search => Heading::new("search", text::SEARCH),
            Self::Files => headings::FILES,
            Self::Background => headings::BACKGROUND,
            Self::Findings => Heading::new("findings", text::FINDINGS).explaining(&["/check/"]),
            Self::Changes => Heading::new("changes", text::CHANGES),
            Self::Passages => Heading::new("passages", text::PASSAGES),
        }
    }
}
