//! Step 6: composes the dossier, checks it against the corpus, and writes it.

use questline_core::context::StepContext;
use questline_core::degradation::Level;
use questline_core::gate::Gate;
use questline_core::outcome::Failure;
use questline_pack::Material;
use questline_pack::names::{ADVISOR, ANALYSIS};
use questline_report::{Draft, Review, publish};

use super::gates::GATES;
use super::parts::{Original, Parts};
use super::summary::summary;
use super::{outline, sections};
use crate::conclusion::Conclusion;
use crate::findings::Findings;
use crate::index::IndexCache;
use crate::skills::uploads::{open_collection, read_options};

pub(crate) fn write(
    context: &mut StepContext,
    material: &Material,
    cache: &IndexCache,
) -> Result<Review, Failure> {
    let mut findings: Findings = context.output(ANALYSIS)?.unwrap_or_default();
    let conclusion: Option<Conclusion> = context.output(ADVISOR)?;
    findings.evidence_trail.extend(conclusion.iter().flat_map(|own| own.further_evidence.clone()));
    // With no quote to check, the corpus is not opened: it may be what made core analysis fail.
    let mut collection = None;
    if !findings.evidence_trail.is_empty() {
        let options = read_options(context)?;
        collection = Some(open_collection(context, &options, cache)?);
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
