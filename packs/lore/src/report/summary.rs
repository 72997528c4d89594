//! The top level of report.json.

use questline_messages::Language;
use questline_report::{
    AnswerStatus, Block, Document, Evidence, Finding, FindingQuote, Headline, ReportAnswer, Summary,
};

use super::gates;
use super::parts::Parts;
use crate::answer::NO_CONCLUSION;
use crate::conclusion::Conclusion;
use crate::findings::Findings;
use crate::theory::verdict::Verdict;

/// report.json says no more than the document that passed the gates.
pub(super) fn summary(parts: &Parts, document: &Document) -> Summary {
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
    let mut headline = Vec::from(headline);
    if let Some(check) = &findings.check {
        let value = conclusion.map(|_| check.conflicts.len().into());
        headline.push(Headline { name: "conflicts".to_owned(), value });
    }
    let mut summary = Summary::new(verdict.name(), headline);
    summary.labels = super::headlines::LABELS;
    summary.evidence = Some(evidence);
    summary.answer = Some(answer(findings, conclusion, document.language));
    if let (Some(check), Some(conclusion)) = (&findings.check, conclusion) {
        summary.findings = Some(conflicts(findings, conclusion));
        summary.changes = check.changes.clone();
    }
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

/// The short answer, the explanation, and then the quotes.
fn answer(
    findings: &Findings,
    conclusion: Option<&Conclusion>,
    language: Language,
) -> ReportAnswer {
    let Some(own) = conclusion.and_then(|shown| shown.answer.as_ref()) else {
        return ReportAnswer::new(AnswerStatus::Cannot, NO_CONCLUSION.get(language));
    };
    let items: Vec<_> =
        own.evidence.iter().filter_map(|&at| findings.evidence_trail.get(at)).collect();
    let mut parts: Vec<_> =
        own.short.iter().map(|short| format!("{}.", short.trim_end_matches('.'))).collect();
    parts.push(own.explanation.clone());
    parts.extend(items.iter().map(|item| format!("“{}”", item.quote)));
    let mut answer = ReportAnswer::new(own.status, parts.join(" "));
    answer.short = own.short.clone();
    answer.evidence = items.iter().map(|item| item.id.clone()).collect();
    answer
}

fn conflicts(findings: &Findings, conclusion: &Conclusion) -> Vec<Finding> {
    let conflicts = findings.check.iter().flat_map(|check| &check.conflicts);
    let mut shown = Vec::new();
    for (conflict, hypothesis) in conflicts.zip(&conclusion.hypotheses) {
        let quotes = hypothesis.judgements.iter().filter_map(|judged| {
            Some(FindingQuote {
                id: findings.evidence_trail.get(judged.evidence)?.id.clone(),
                quote: judged.quote.clone(),
            })
        });
        shown.push(Finding {
            draft_id: conflict.draft_id.clone(),
            kind: serde_json::json!(conflict.kind).as_str().unwrap_or_default().to_owned(),
            quote: conflict.quote.clone(),
            evidence: quotes.collect(),
        });
    }
    shown
}
