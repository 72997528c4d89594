//! What to tell the reader: how the verdict could be wrong, and what would settle the matter.

use questline_messages::{Language, Text, messages};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::findings::Findings;
use crate::theory::evidence::{Evidence, Round};
use crate::theory::hypothesis::{Hypothesis, Origin};
use crate::theory::judgement::{Judgement, Method};
use crate::theory::verdict::Verdict;
use crate::tier::Tier;

messages!(mod text = "advice");

/// A risk or a next step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Point {
    pub text: String,
    /// The passages that it is about, by position in the evidence trail.
    pub evidence: Vec<usize>,
    /// Its topic in the knowledge base.
    pub topic: String,
}

pub(crate) struct Situation<'a> {
    pub findings: &'a Findings,
    pub lead: Option<&'a Hypothesis>,
    pub language: Language,
}

impl Situation<'_> {
    /// A point about the dossier as a whole.
    fn general(&self, topic: &str, text: Text) -> Point {
        Point {
            text: text.get(self.language).to_owned(),
            evidence: Vec::new(),
            topic: topic.to_owned(),
        }
    }

    /// A point about the passages of the leading hypothesis's judgements that fit. It may have none.
    fn about(
        &self,
        topic: &str,
        text: Text,
        fits: impl Fn(&Judgement, &Evidence) -> bool,
    ) -> Point {
        let trail = &self.findings.evidence_trail;
        let mut evidence = Vec::new();
        for judgement in self.lead.iter().flat_map(|lead| &lead.judgements) {
            if trail.get(judgement.evidence).is_some_and(|item| fits(judgement, item)) {
                evidence.push(judgement.evidence);
            }
        }
        evidence.dedup();
        Point { evidence, ..self.general(topic, text) }
    }

    fn has_cipher(&self) -> bool {
        self.lead.is_some_and(|lead| lead.judgements.iter().any(|own| own.plaintext.is_some()))
    }

    fn verdict(&self) -> Verdict {
        self.lead.map(|lead| lead.verdict).unwrap_or_default()
    }

    pub(crate) fn risks(&self) -> Vec<Point> {
        use text::risk;
        let mut risks = vec![
            self.about("interpretation", risk::CHARACTER, |own, item| {
                own.is_spoken && item.tier == Tier::Canon
            }),
            self.about("cryptanalysis", risk::CIPHER, |own, _| own.plaintext.is_some()),
            self.about("datamining", risk::CUT_TEXT, |_, item| {
                matches!(item.tier, Tier::Datamined | Tier::Developer)
            }),
            self.about("interpretation", risk::MODEL, |own, _| {
                matches!(own.method, Method::Entailment | Method::Joined)
            }),
        ];
        risks.retain(|point| !point.evidence.is_empty());
        risks.push(self.general("competing-hypotheses", risk::MISSED));
        risks
    }

    pub(crate) fn next_steps(&self) -> Vec<Point> {
        let findings = self.findings;
        let mut steps = Vec::new();
        if !findings
            .mystery_sources
            .iter()
            .any(|file| file.tier == Tier::Canon && file.passages > 0)
        {
            steps.push(self.general("canon", text::next::SUPPLY_CANON));
        }
        if findings.check.is_some() {
            let evidence: Vec<_> = (0..findings.evidence_trail.len()).collect();
            let step =
                if evidence.is_empty() { text::next::READ_DRAFT } else { text::next::FIX_DRAFT };
            steps.push(Point { evidence, ..self.general("canon", step) });
            return steps;
        }
        steps.extend(self.steps_on_judged_passages());
        if self.verdict() == Verdict::Undetermined && findings.short_answer.is_none() {
            if self.lead.is_none_or(|lead| matches!(lead.label, Origin::Answer | Origin::Suspect)) {
                steps.push(self.general("competing-hypotheses", text::next::STATE_THEORY));
            }
            if !findings.semantic && findings.passages > 0 {
                steps.push(self.general("interpretation", text::next::USE_MODELS));
            }
        }
        if findings.ciphers.read.iter().any(|cipher| cipher.plaintext.is_none()) {
            steps.push(self.general("cryptanalysis", text::next::FIND_KEY));
        }
        let trail = &findings.evidence_trail;
        let evidence: Vec<_> =
            (0..trail.len()).filter(|&at| trail[at].found_by == Round::Counter).collect();
        if !evidence.is_empty() {
            steps.push(Point {
                evidence,
                ..self.general("competing-hypotheses", text::next::READ_COUNTER)
            });
        }
        steps
    }

    fn steps_on_judged_passages(&self) -> Vec<Point> {
        let is_official = |_: &Judgement, item: &Evidence| item.tier != Tier::Community;
        let is_canon = |_: &Judgement, item: &Evidence| item.tier == Tier::Canon;
        let read_scenes = self.about("interpretation", text::next::READ_SCENES, is_canon);
        let mut steps = match self.verdict() {
            Verdict::Contested => {
                vec![self.about("competing-hypotheses", text::next::FIND_MISTAKE, is_official)]
            }
            Verdict::Supported if read_scenes.evidence.is_empty() || self.has_cipher() => {
                vec![self.about("canon", text::next::FIND_IN_CANON, is_official), read_scenes]
            }
            _ => vec![read_scenes],
        };
        steps.retain(|point| !point.evidence.is_empty());
        steps
    }
}
