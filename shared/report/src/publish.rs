//! The last step of every pack: run the gates, then write the report's three files.

use std::collections::BTreeMap;

use questline_core::budget::ContextMode;
use questline_core::context::StepContext;
use questline_core::degradation::Level;
use questline_core::gate::{Gate, GateResult, run_gates};
use questline_core::outcome::{Cause, Failure};
use questline_messages::{Language, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::answer::ReportAnswer;
use crate::document::{Block, Document};
use crate::draft::Draft;
use crate::envelope::{Data, Evidence, Headline, Report, StepReport, StepStatus};
use crate::finding::{Changes, Finding};
use crate::gates::UNIVERSAL;
use crate::measures::{Comparison, Quality};
use crate::{about, html, markdown};

questline_messages::messages!(mod text = "publish");

/// What a pack puts at the top of report.json. [`Report`] describes each field.
#[derive(Default)]
#[non_exhaustive]
pub struct Summary {
    /// The answer to the question.
    pub answer: Option<ReportAnswer>,
    /// One of the manifest's verdicts.
    pub verdict: String,
    /// The key figures.
    pub headline: Vec<Headline>,
    /// What to call each key figure, by its name.
    pub labels: &'static [(&'static str, Text)],
    /// Higher is worse.
    pub concern: Option<f64>,
    /// What was read from a match log.
    pub data: Option<Data>,
    /// How even its matches were.
    pub quality: Option<Quality>,
    /// Two sets of its matches.
    pub comparison: Option<Comparison>,
    /// Quotes from a corpus.
    pub evidence: Option<Vec<Evidence>>,
    /// A continuity check's conflicts.
    pub findings: Option<Vec<Finding>>,
    /// What differs between two versions of a text.
    pub changes: Option<Changes>,
}

impl Summary {
    /// With only what every report has. Set the other fields afterwards.
    pub fn new(verdict: &str, headline: Vec<Headline>) -> Self {
        Self { verdict: verdict.to_owned(), headline, ..Self::default() }
    }
}

/// The output of `sub-quality-review`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Review {
    /// As the report gives it.
    pub verdict: String,
    /// In the order applied.
    pub gates: Vec<GateResult>,
    /// The report's sections, in order.
    pub sections: Vec<String>,
    /// The ids of the sources that the text cites.
    pub sources_used: Vec<String>,
}

/// Checks the draft with U1 to U6 and the pack's gates, and attaches report.json, report.md and report.html.
/// `summarise` sees the draft as the gates left it.
pub fn publish<'a>(
    context: &mut StepContext,
    mut draft: Draft<'a>,
    pack_gates: &[&dyn Gate<Draft<'a>>],
    summarise: impl FnOnce(&Draft<'a>) -> Summary,
) -> Result<Review, Failure> {
    if context.run().state.mode == ContextMode::SummaryOnly {
        for section in &mut draft.document.sections {
            section.detail.clear();
            section.blocks.retain(|block| !matches!(block, Block::Chart(_) | Block::Graph(_)));
        }
        context.limit(Level::Partial, text::SUMMARY_ONLY.get(context.language()));
    }
    draft.list_sources();
    let universal = UNIVERSAL.iter().map(|gate| gate as &dyn Gate<Draft<'a>>);
    let gates: Vec<_> = universal.chain(pack_gates.iter().copied()).collect();
    let gates = run_gates(&gates, &mut draft, context);
    draft.list_sources();

    let summary = summarise(&draft);
    let mut document = draft.document;
    let labels = labels(&summary, &document, context.language());
    let review = Review {
        verdict: summary.verdict.clone(),
        gates: gates.clone(),
        sections: document.sections.iter().map(|section| section.id.to_owned()).collect(),
        sources_used: document.sources.iter().map(|source| source.id.clone()).collect(),
    };
    let unwritable = |error| Failure::new(Cause::Permanent, error);
    let own_output = serde_json::to_value(&review).map_err(unwritable)?;
    let report = Report { labels, ..envelope(context, summary, gates, &own_output) };
    // These two describe the run, gates included, so they are added once the gates are done.
    document.banner = about::banner(&report.degradation, report.language);
    document.sections.push(about::section(&report));
    let json = serde_json::to_string(&report).map_err(unwritable)? + "\n";
    context.attach("report.json", json);
    context.attach("report.md", markdown::render(&document));
    context.attach("report.html", html::render(&document));
    Ok(review)
}

fn labels(summary: &Summary, document: &Document, language: Language) -> BTreeMap<String, String> {
    let mut labels = BTreeMap::new();
    if let Some(Block::Verdict(line, _)) =
        document.blocks().find(|block| matches!(block, Block::Verdict(..)))
    {
        labels.insert(summary.verdict.clone(), line.text(language).trim().to_owned());
    }
    for (name, label) in summary.labels {
        labels.insert((*name).to_owned(), label.get(language).to_owned());
    }
    labels
}

fn envelope<'v, 'a: 'v>(
    context: &StepContext<'a>,
    summary: Summary,
    gates: Vec<GateResult>,
    own_output: &'v Value,
) -> Report<&'v Value> {
    let run = context.run();
    Report {
        run_id: run.id.clone(),
        pack: run.spec.decision.pack.clone(),
        ok: run.can_give_verdict(),
        language: context.language(),
        title: run.spec.request.title.clone(),
        query: run.spec.request.query.clone(),
        answer: summary.answer,
        verdict: summary.verdict,
        headline: summary.headline,
        concern: summary.concern,
        labels: BTreeMap::new(),
        decision: run.spec.decision.clone(),
        degradation: context.degradation(),
        context_mode: run.state.mode,
        gates,
        data: summary.data,
        quality: summary.quality,
        comparison: summary.comparison,
        evidence: summary.evidence,
        findings: summary.findings,
        changes: summary.changes,
        knowledge_version: run.spec.knowledge_version.clone(),
        trace_id: run.spec.traceparent.trace_id().to_owned(),
        llm: context.model_use(),
        steps: steps(context, own_output),
    }
}

fn steps<'v, 'a: 'v>(
    context: &StepContext<'a>,
    own_output: &'v Value,
) -> Vec<StepReport<&'v Value>> {
    let run = context.run();
    let steps = run.spec.steps.iter().zip(&run.state.steps).enumerate();
    let reports = steps.map(|(index, (plan, state))| {
        let is_review = index + 1 == run.spec.steps.len();
        let error = state.failure().cloned();
        StepReport {
            skill: plan.skill.clone(),
            status: if error.is_some() { StepStatus::Failed } else { StepStatus::Succeeded },
            cached: state.summary().is_some_and(|summary| summary.cached),
            output: if is_review { Some(own_output) } else { context.whole_output(&plan.skill) },
            error,
        }
    });
    reports.collect()
}
