//! Step 6: composes the dossier, checks it against the corpus, and writes it.

use questline_core::context::StepContext;
use questline_core::degradation::Level;
use questline_core::gate::Gate;
use questline_core::outcome::Failure;
use questline_pack::Material;
use questline_pack::names::{ADVISOR, ANALYSIS};
use questline_report::{Block, Document, Draft, Evidence, Headline, Review, Summary, publish};

use super::gates::{self, GATES};
use super::parts::{Original, Parts};
use super::{outline, sections};
use crate::conclusion::Conclusion;
use crate::findings::Findings;
use crate::index::IndexCache;
use crate::skills::uploads::open_collection;
use crate::theory::verdict::Verdict;

pub(crate) fn write(
    context: &mut StepContext,
    material: &Material,
    cache: &IndexCache,
) -> Result<Review, Failure> {
    let findings: Findings = context.output(ANALYSIS)?.unwrap_or_default();
    let conclusion: Option<Conclusion> = context.output(ADVISOR)?;
    // With no quote to check, the corpus is not opened: it may be what made core analysis fail.
    let mut collection = None;
    if !findings.evidence_trail.is_empty() {
        collection = Some(open_collection(context, cache)?);
    }
    let originals =
        findings.evidence_trail.iter().map(|item| Original::of(item, collection.as_ref()?));
    let parts = Parts {
        material,
        analysis: material.output(ANALYSIS),
        advisor: material.output(ADVISOR),
        findings: &findings,
        conclusion: conclusion.as_ref().filter(|_| material.run.can_give_verdict()),
        originals: originals.collect(),
        is_withheld: false,
    };
    let draft = material.draft(outline::TITLE.get(material.language()), sections::all(&parts));
    let gates = GATES.each_ref().map(|gate| gate.on(&parts));
    for limitation in gates.iter().filter_map(|gate| gate.limitation(&draft)) {
        context.limit(Level::Partial, limitation);
    }
    let gates = gates.each_ref().map(|gate| gate as &dyn Gate<Draft>);
    publish(context, draft, &gates, |draft| summary(&parts, &draft.document))
}

/// report.json says no more than the document that passed the gates.
fn summary(parts: &Parts, document: &Document) -> Summary {
    let findings = parts.findings;
    let conclusion = gates::shown_conclusion(parts, document);
    let evidence = shown_evidence(findings, document);
    let tally = conclusion.and_then(|shown| shown.confidence_distribution.get(shown.leader?));
    let solved = findings.ciphers.read.iter().filter(|cipher| cipher.plaintext.is_some()).count();
    let analysed = |count: usize| parts.analysis.exists().then_some(count);
    let figures = [
        ("canon_for", tally.map(|tally| tally.canon_for)),
        ("canon_against", tally.map(|tally| tally.canon_against)),
        ("evidence_items", analysed(evidence.len())),
        ("ciphers_solved", analysed(solved)),
        ("passages", analysed(findings.passages)),
    ];
    let headline = figures
        .map(|(name, value)| Headline { name: name.to_owned(), value: value.map(Into::into) });
    let verdict = conclusion.map_or(Verdict::Undetermined, |shown| shown.conclusion);
    let mut summary = Summary::new(verdict.name(), headline.into());
    summary.labels = super::headlines::LABELS;
    summary.evidence = Some(evidence);
    summary
}

fn shown_evidence(findings: &Findings, document: &Document) -> Vec<Evidence> {
    let mut evidence = Vec::new();
    for block in document.blocks() {
        if let Block::Passage(passage) = block
            && let Some(item) = findings.evidence_trail.get(passage.number - 1)
        {
            evidence.push(Evidence {
                id: item.id.clone(),
                quote: item.quote.clone(),
                source: item.source.clone(),
                location: item.location.clone(),
                tier: item.tier.name().to_owned(),
            });
        }
    }
    evidence
}
