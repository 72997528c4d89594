//! Composes the dossier. Every quote and figure is read from a step's output by its place there.

mod clues;
mod gates;
mod hypotheses;
mod opening;
mod outline;
mod passages;
mod working;

use questline_core::state::Run;
use questline_report::{
    Block, Cursor, Document, Draft, Evidence, Headline, Section, Summary, background,
};

pub(crate) use self::gates::GATES;
use self::outline::Topic;
pub(crate) use self::passages::Original;
use crate::findings::Findings;
use crate::skills::Conclusion;
use crate::theory::verdict::Verdict;

/// What a dossier is made from. A failed step's cursor holds nothing.
#[derive(Clone)]
pub(crate) struct Material<'a> {
    pub object: &'a str,
    pub run: &'a Run,
    pub requirements: Cursor<'a>,
    pub evidence: Cursor<'a>,
    pub analysis: Cursor<'a>,
    pub knowledge: Cursor<'a>,
    pub advisor: Cursor<'a>,
    pub findings: &'a Findings,
    /// Absent when a step that the verdict needs failed.
    pub conclusion: Option<&'a Conclusion>,
    /// What the corpus itself holds for each item of the evidence trail.
    pub originals: Vec<Option<Original<'a>>>,
    /// A gate failed, so the dossier takes no stance and shows only what the corpus bears out.
    pub is_withheld: bool,
}

impl<'a> Material<'a> {
    pub(crate) fn draft(&self) -> Draft<'a> {
        let language = self.analysis.language();
        let document = Document {
            language,
            title: format!(
                "{}: {}",
                language.pick("Lore dossier", "Hồ sơ cốt truyện"),
                self.object
            ),
            question: self.run.spec.request.query.clone(),
            sections: self.sections(),
            ..Document::default()
        };
        let outputs =
            [&self.requirements, &self.evidence, &self.analysis, &self.knowledge, &self.advisor];
        Draft {
            document,
            outline: outline::topics(self)
                .iter()
                .map(|topic| topic.empty_section(language))
                .collect(),
            outputs: outputs.map(Cursor::clone).into(),
            sources: self
                .knowledge
                .each("citations")
                .chain(self.evidence.each("authoritative_docs"))
                .chain(self.evidence.each("recent_news"))
                .collect(),
            notes: self.notes(),
            disclosure: self.advisor.at("disclosure"),
        }
    }

    fn sections(&self) -> Vec<Section> {
        let write = |topic: Topic| {
            let mut section = topic.empty_section(self.analysis.language());
            section.blocks = match topic {
                Topic::Verdict => opening::verdict(self),
                Topic::Disclosure => opening::disclosure(self),
                Topic::Actions => opening::points(self, "remediation"),
                Topic::Risks => opening::points(self, "key_risks"),
                Topic::Scenarios => opening::scenarios(self),
                Topic::Hypotheses => [hypotheses::each(self), hypotheses::proposed(self)].concat(),
                Topic::Comparison => hypotheses::side_by_side(self),
                Topic::Working => working::rules(self),
                Topic::Search => working::searches(self),
                Topic::Files => working::files(self),
                Topic::Tier(tier) => passages::of_tier(self, tier),
                Topic::Passages => passages::all(self),
                Topic::Ciphers => clues::ciphers(self),
                Topic::Timeline => clues::timeline(self),
                Topic::Entities => clues::entities(self, &mut section.detail),
                Topic::Background => {
                    let at = |path| self.knowledge.at(path);
                    let news = self.evidence.at("recent_news");
                    background(
                        &self.notes(),
                        &news,
                        &at("citations"),
                        &at("gap_fill_finds"),
                        &at("knowledge_gaps"),
                    )
                }
            };
            section
        };
        outline::topics(self).into_iter().map(write).collect()
    }

    /// The evidence step's notes stand in when the knowledge step failed.
    fn notes(&self) -> Vec<Cursor<'a>> {
        match self.knowledge.has("notes") {
            true => self.knowledge.each("notes").collect(),
            false => self.evidence.each("method_notes").collect(),
        }
    }

    /// The conclusion, when it may be shown.
    fn standing(&self) -> Option<&'a Conclusion> {
        self.conclusion.filter(|_| !self.is_withheld)
    }

    /// report.json says no more than the document that passed the gates.
    pub(crate) fn summary(&self, document: &Document) -> Summary {
        let verdict = gates::shown_conclusion(self, document);
        let shown = document.blocks().filter_map(|block| match block {
            Block::Passage(passage) => self.findings.evidence_trail.get(passage.number - 1),
            _ => None,
        });
        let evidence: Vec<_> = shown
            .map(|item| Evidence {
                id: item.id.clone(),
                quote: item.quote.clone(),
                source: item.source.clone(),
                location: item.location.clone(),
                tier: item.tier.name().to_owned(),
            })
            .collect();
        let tally = verdict.and_then(|conclusion| conclusion.leader);
        let tally = |side| {
            self.advisor.at(&format!("confidence_distribution/{}/{side}", tally?)).value().as_u64()
        };
        let solved =
            self.findings.ciphers.read.iter().filter(|cipher| cipher.plaintext.is_some()).count();
        let analysed = |count: usize| self.analysis.has("").then_some(count as u64);
        let headline = [
            ("canon_for", tally("canon_for")),
            ("canon_against", tally("canon_against")),
            ("evidence_items", analysed(evidence.len())),
            ("ciphers_solved", analysed(solved)),
            ("passages", analysed(self.findings.passages)),
        ];
        Summary {
            verdict: verdict
                .map_or(Verdict::Undetermined, |shown| shown.conclusion)
                .name()
                .to_owned(),
            headline: headline
                .map(|(name, value)| Headline {
                    name: name.to_owned(),
                    value: value.map(Into::into),
                })
                .into(),
            concern: None,
            data: None,
            evidence: Some(evidence),
        }
    }
}
