//! The pack's own gates. They hold the document against the corpus, and all mend it in one way:
//! by withholding every stance, and every quote that the corpus does not bear out.

use questline_core::gate::Gate;
use questline_messages::messages;
use questline_pack::names::ADVISOR;
use questline_report::{Block, Document, Draft, Section, Span, at, label_text};

use super::labels::label;
use super::outline::Topic;
use super::parts::Parts;
use super::sections;
use crate::conclusion::Conclusion;
use crate::theory::evidence::Round;
use crate::theory::hypothesis::leader;
use crate::theory::judgement::Stance;
use crate::theory::verdict::{Verdict, weigh};
use crate::tier::Tier;

messages!(mod text = "gates");

pub(crate) struct Rule {
    pub id: &'static str,
    pub description: &'static str,
    check: fn(&Parts, &Document) -> Result<(), String>,
}

pub(crate) static GATES: [Rule; 4] = [
    Rule {
        id: "G1",
        description: "Every quote is verbatim from its passage, and links to it.",
        check: quotes_are_verbatim,
    },
    Rule {
        id: "G2",
        description: "Tiers are kept apart, and only canon confirms or contradicts.",
        check: tiers_are_apart,
    },
    Rule {
        id: "G3",
        description: "Counter-evidence was sought before any stance was taken.",
        check: counter_evidence_was_sought,
    },
    Rule {
        id: "G4",
        description: "Each verdict and its confidence follow from the evidence.",
        check: confidence_is_justified,
    },
];

/// A rule, with the dossier that it is applied to.
pub(super) struct Applied<'p, 'a> {
    rule: &'static Rule,
    parts: &'p Parts<'a>,
}

impl Rule {
    pub(super) fn on<'p, 'a>(&'static self, parts: &'p Parts<'a>) -> Applied<'p, 'a> {
        Applied { rule: self, parts }
    }
}

impl Applied<'_, '_> {
    /// What to tell the reader, if the draft fails this gate.
    pub(super) fn limitation(&self, draft: &Draft) -> Option<String> {
        let problem = self.check(draft).err()?;
        Some(
            text::Withheld { gate: &self.rule.id, problem: &problem }.text(draft.document.language),
        )
    }
}

impl Gate<Draft<'_>> for Applied<'_, '_> {
    fn id(&self) -> &'static str {
        self.rule.id
    }

    fn check(&self, draft: &Draft) -> Result<(), String> {
        (self.rule.check)(self.parts, &draft.document)
    }

    fn fix(&self, draft: &mut Draft) {
        draft.document.sections = sections::all(&Parts { is_withheld: true, ..self.parts.clone() });
    }
}

/// The advisor's conclusion, if the document shows it.
pub(super) fn shown_conclusion<'a>(
    parts: &Parts<'a>,
    document: &Document,
) -> Option<&'a Conclusion> {
    let is_shown = |block: &Block| matches!(block, Block::Verdict(line, _) if line.figures().any(|figure| figure.step == ADVISOR));
    parts.conclusion.filter(|_| document.blocks().any(is_shown))
}

fn section(document: &Document, topic: Topic) -> impl Iterator<Item = &Section> {
    let id = topic.heading().over(Vec::new(), document.language).id;
    document.sections.iter().filter(move |section| section.id == id)
}

fn quotes_are_verbatim(parts: &Parts, document: &Document) -> Result<(), String> {
    let is_listed = |number| {
        document.blocks().any(|block| matches!(block, Block::Passage(own) if own.number == number))
    };
    for block in document.blocks() {
        let (number, texts) = match block {
            Block::Quote(quote) => (quote.passage, vec![quote.text.text(document.language)]),
            Block::Passage(passage) => {
                // report.json gives the quote that the search chose.
                let searched = parts.findings.evidence_trail[passage.number - 1].quote.clone();
                (
                    passage.number,
                    vec![passage.text.text(document.language), passage.quote.clone(), searched],
                )
            }
            _ => continue,
        };
        if !is_listed(number) || !texts.iter().all(|text| parts.is_in_corpus(text, number - 1)) {
            return Err(text::Misquoted { passage: &number }.text(document.language));
        }
    }
    Ok(())
}

fn tiers_are_apart(parts: &Parts, document: &Document) -> Result<(), String> {
    let true_tier = |position| parts.original(position).map(|original| original.tier);
    for block in document.blocks() {
        if let Block::Passage(passage) = block
            && true_tier(passage.number - 1)
                != Some(parts.findings.evidence_trail[passage.number - 1].tier)
        {
            return Err(text::WrongTier { passage: &passage.number }.text(document.language));
        }
    }
    for tier in Tier::ALL {
        for block in section(document, Topic::Tier(tier)).flat_map(Section::all_blocks) {
            if let Block::Quote(quote) = block
                && true_tier(quote.passage - 1) != Some(tier)
            {
                return Err(text::WrongSection {
                    passage: &quote.passage,
                    tier: &label_text(label::tier::LABELS, &tier, document.language),
                }
                .text(document.language));
            }
        }
    }
    for hypothesis in shown_conclusion(parts, document).iter().flat_map(|shown| &shown.hypotheses) {
        let needed = match hypothesis.verdict {
            Verdict::Confirmed => Stance::For,
            Verdict::Contradicted => Stance::Against,
            _ => continue,
        };
        let mut plain = hypothesis.judgements.iter().filter(|judged| judged.plaintext.is_none());
        if !plain.any(|judged| {
            judged.stance == needed && true_tier(judged.evidence) == Some(Tier::Canon)
        }) {
            return Err(text::WithoutCanon {
                hypothesis: &hypothesis.id,
                verdict: &hypothesis.verdict.name(),
            }
            .text(document.language));
        }
    }
    Ok(())
}

fn counter_evidence_was_sought(parts: &Parts, document: &Document) -> Result<(), String> {
    let spans: Vec<_> = section(document, Topic::Search)
        .flat_map(Section::lines)
        .flat_map(|line| &line.0)
        .collect();
    let analysis = &parts.analysis;
    let counter = parts.findings.searches.iter().position(|search| search.round == Round::Counter);
    let is_shown = counter.is_some_and(|position| {
        let search = at!(analysis.searches).item(position);
        let added = at!(search.added);
        spans
            .iter()
            .any(|span| matches!(span, Span::Figure(figure) if figure.pointer == added.pointer()))
    });
    let mut hypotheses =
        shown_conclusion(parts, document).into_iter().flat_map(|shown| &shown.hypotheses);
    let takes_no_stance = hypotheses.all(|hypothesis| hypothesis.verdict == Verdict::Undetermined);
    if is_shown || (takes_no_stance && spans.contains(&&Span::Unavailable)) {
        return Ok(());
    }
    Err(text::NO_COUNTER_SEARCH.get(document.language).to_owned())
}

fn confidence_is_justified(parts: &Parts, document: &Document) -> Result<(), String> {
    let Some(shown) = shown_conclusion(parts, document) else { return Ok(()) };
    for hypothesis in &shown.hypotheses {
        if weigh(&hypothesis.judgements, &parts.findings.evidence_trail)
            != (hypothesis.verdict, hypothesis.confidence)
        {
            return Err(text::Unearned { hypothesis: &hypothesis.id }.text(document.language));
        }
    }
    let lead = leader(&shown.hypotheses);
    let earned = lead.map(|at| (shown.hypotheses[at].verdict, shown.hypotheses[at].confidence));
    if (lead, earned.unwrap_or_default()) != (shown.leader, (shown.conclusion, shown.confidence)) {
        return Err(text::NOT_THE_LEADER.get(document.language).to_owned());
    }
    Ok(())
}
