//! The pack's own gates. They hold the document against the corpus, and all mend it in one way:
//! by withholding every stance, and every quote that the corpus does not bear out.

use questline_core::gate::Gate;
use questline_report::{Block, Document, Draft, Section, Span};

use super::Material;
use super::outline::Topic;
use crate::skills::{ADVISOR, Conclusion};
use crate::theory::evidence::Round;
use crate::theory::hypothesis::leader;
use crate::theory::judgement::Stance;
use crate::theory::verdict::{Verdict, weigh};
use crate::tier::Tier;

pub(crate) struct Rule {
    pub id: &'static str,
    pub description: &'static str,
    check: fn(&Material, &Document) -> Result<(), String>,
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

pub(crate) struct Applied<'m, 'a>(&'static Rule, &'m Material<'a>);

impl Rule {
    pub(crate) fn on<'m, 'a>(&'static self, material: &'m Material<'a>) -> Applied<'m, 'a> {
        Applied(self, material)
    }
}

impl Gate<Draft<'_>> for Applied<'_, '_> {
    fn id(&self) -> &'static str {
        self.0.id
    }

    fn check(&self, draft: &Draft) -> Result<(), String> {
        (self.0.check)(self.1, &draft.document)
    }

    fn fix(&self, draft: &mut Draft) {
        draft.document.sections = Material { is_withheld: true, ..self.1.clone() }.sections();
    }
}

/// The advisor's conclusion, if the document shows it.
pub(super) fn shown_conclusion<'a>(
    material: &Material<'a>,
    document: &Document,
) -> Option<&'a Conclusion> {
    let is_shown = |block: &Block| matches!(block, Block::Verdict(line, _) if line.figures().any(|figure| figure.step == ADVISOR));
    material.conclusion.filter(|_| document.blocks().any(is_shown))
}

fn section(document: &Document, topic: Topic) -> impl Iterator<Item = &Section> {
    document.sections.iter().filter(move |section| section.id == topic.id())
}

fn quotes_are_verbatim(material: &Material, document: &Document) -> Result<(), String> {
    let is_listed = |number| {
        document.blocks().any(|block| matches!(block, Block::Passage(own) if own.number == number))
    };
    for block in document.blocks() {
        let (number, texts) = match block {
            Block::Quote(quote) => (quote.passage, vec![quote.text.text(document.language)]),
            Block::Passage(passage) => {
                (passage.number, vec![passage.text.text(document.language), passage.quote.clone()])
            }
            _ => continue,
        };
        if !is_listed(number) || !texts.iter().all(|text| material.is_in_corpus(text, number - 1)) {
            return Err(format!("a quote is not in the passage that it is credited to, P{number}"));
        }
    }
    Ok(())
}

fn tiers_are_apart(material: &Material, document: &Document) -> Result<(), String> {
    let true_tier = |position| material.original(position).map(|original| original.tier);
    for block in document.blocks() {
        if let Block::Passage(passage) = block
            && true_tier(passage.number - 1)
                != Some(material.findings.evidence_trail[passage.number - 1].tier)
        {
            return Err(format!("P{} is credited to a tier that it is not in", passage.number));
        }
    }
    for tier in Tier::ALL {
        for block in section(document, Topic::Tier(tier)).flat_map(Section::all_blocks) {
            if let Block::Quote(quote) = block
                && true_tier(quote.passage - 1) != Some(tier)
            {
                return Err(format!(
                    "P{} is listed as {}, which it is not",
                    quote.passage,
                    tier.name()
                ));
            }
        }
    }
    for hypothesis in
        shown_conclusion(material, document).iter().flat_map(|shown| &shown.hypotheses)
    {
        let needed = match hypothesis.verdict {
            Verdict::Confirmed => Stance::For,
            Verdict::Contradicted => Stance::Against,
            _ => continue,
        };
        let mut plain = hypothesis.judgements.iter().filter(|judged| judged.plaintext.is_none());
        if !plain.any(|judged| {
            judged.stance == needed && true_tier(judged.evidence) == Some(Tier::Canon)
        }) {
            return Err(format!(
                "{} is {} without canon",
                hypothesis.id,
                hypothesis.verdict.name()
            ));
        }
    }
    Ok(())
}

fn counter_evidence_was_sought(material: &Material, document: &Document) -> Result<(), String> {
    let spans: Vec<_> = section(document, Topic::Search)
        .flat_map(Section::lines)
        .flat_map(|line| &line.0)
        .collect();
    let counter =
        material.findings.searches.iter().position(|search| search.round == Round::Counter);
    let pointer = counter.map(|at| format!("/searches/{at}/added"));
    let is_shown = spans.iter().any(
        |span| matches!(span, Span::Figure(figure) if Some(&figure.pointer) == pointer.as_ref()),
    );
    let mut hypotheses =
        shown_conclusion(material, document).into_iter().flat_map(|shown| &shown.hypotheses);
    let takes_no_stance = hypotheses.all(|hypothesis| hypothesis.verdict == Verdict::Undetermined);
    if is_shown || (takes_no_stance && spans.contains(&&Span::Unavailable)) {
        return Ok(());
    }
    Err("no search for counter-evidence is on record".to_owned())
}

fn confidence_is_justified(material: &Material, document: &Document) -> Result<(), String> {
    let Some(shown) = shown_conclusion(material, document) else { return Ok(()) };
    for hypothesis in &shown.hypotheses {
        if weigh(&hypothesis.judgements, &material.findings.evidence_trail)
            != (hypothesis.verdict, hypothesis.confidence)
        {
            return Err(format!(
                "the evidence does not give {} its verdict and confidence",
                hypothesis.id
            ));
        }
    }
    let lead = leader(&shown.hypotheses);
    let earned = lead.map(|at| (shown.hypotheses[at].verdict, shown.hypotheses[at].confidence));
    if (lead, earned.unwrap_or_default()) != (shown.leader, (shown.conclusion, shown.confidence)) {
        return Err("the conclusion is not that of the leading hypothesis".to_owned());
    }
    Ok(())
}
